"""An option that is given twice is added up or refused, for every command. The parser alone would keep the last."""

from collections import Counter
from typing import Any

from typer.core import TyperGroup, TyperOption


class NoRepeats(TyperGroup):
    """The class of the topmost group. It checks the whole command line before any of it is acted on."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)


def _refuse_repeats(command: Any, context: Any, words: list[str]) -> None:
    _, rest, order = command.make_parser(context).parse_args(list(words))
    for option, times in Counter(order).items():
        if times > 1 and isinstance(option, TyperOption) and _keeps_only_the_last(option):
            context.fail(f"{' or '.join(option.opts + option.secondary_opts)} is given more than once. Give only one.")
    if isinstance(command, TyperGroup) and rest and (inner := command.get_command(context, rest[0])):
        _refuse_repeats(inner, inner.context_class(inner, context, rest[0], **inner.context_settings), rest[1:])


def _keeps_only_the_last(option: TyperOption) -> bool:
    """A list adds up, and a flag with no opposite means the same each time."""
    return not (option.multiple or option.count or (option.is_flag and not option.secondary_opts))
