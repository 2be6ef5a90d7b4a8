"""`companion hint`: what the computer would play next in a typed game."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from companion.cli.output import JsonFlag, report, warn

if TYPE_CHECKING:
    from companion.rules import ComputerLevel, Game


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(hint)


def hint(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A game in the notation; - is standard input.")],
    level: Annotated[
        Literal["easy", "fair", "hard"], typer.Option(case_sensitive=False, help="How well the computer plays.")
    ] = "hard",
    seed: Annotated[int, typer.Option(help="The same seed gives the same hint.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Say what the computer would play next, in lines that can be added to the file."""
    from companion.rules import MOST_BYTES
    from companion.rules.notation.reading import read_game
    from companion.userdata.content_files import load_content, read_bounded

    content, name = load_content(), "standard input" if file == "-" else file
    data = sys.stdin.buffer.read(MOST_BYTES + 1) if file == "-" else read_bounded(Path(file))
    played = read_game(data, name, content)
    for mistake in (*content.mistakes, *(f"{name}, line {line} was refused: {why}" for line, why in played.refused)):
        warn(f"companion: {mistake}")
    facts, text = _hint(played.game, level, seed)
    report(as_json, {"file": file, **facts}, text)


def _hint(game: "Game", level: "ComputerLevel", seed: int) -> tuple[dict[str, Any], str]:
    from companion.computer import plan
    from companion.rules import Refusal, prompt
    from companion.rules.notation.writing import command_line
    from companion.rules.queries import dice_due

    state, player = game.state, game.state.to_act
    steps = list(plan(game.states, player, level, seed, by_hand=True)) if player else []
    verdicts = [game.play(step.command) for step in steps]
    needs_roll = bool(verdicts) and isinstance(verdicts[-1], Refusal)
    commands, reasons = [command_line(step.command) for step in steps], [step.reason for step in steps]
    lines = [f"{line}  # {why}" if why else line for line, why in zip(commands, reasons, strict=True)]
    if needs_roll:
        lines.append("# Roll a die, and add 'roll' and its number to the last command.")
    facts = {"player": player, "commands": commands, "reasons": reasons, "needs_roll": needs_roll}
    return {**facts, "dice_due": dice_due(state)}, "\n".join(lines or [f"# {prompt(state)}"])
