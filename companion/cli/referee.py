"""`companion referee`: play games that are written in the notation."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.cli.output import JsonFlag, report, warn
from companion.errors import CompanionError
from companion.rules.errors import RulesError

if TYPE_CHECKING:
    from companion.rules import Content, Game


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(referee)


def referee(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Games in the notation; - is standard input.")],
    save: Annotated[bool, typer.Option("--save", help="Keep each game in the log.")] = False,
    story: Annotated[bool, typer.Option("--story", help="Tell everything that happened, too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Play games written in the notation, and say how they stand."""
    from companion.userdata.content_files import load_content

    content, failed = load_content(), False
    for mistake in content.mistakes:
        warn(f"companion: {mistake}")
    for file in files:
        try:
            report(as_json, *_referee(file, content, save, story))
        except (CompanionError, RulesError) as error:
            warn(f"companion: {error}")
            failed = True
    if failed:
        raise typer.Exit(1)


def _referee(file: str, content: "Content", save: bool, story: bool) -> tuple[dict[str, Any], str]:
    from companion.rules import MOST_BYTES, options, prompt, tell
    from companion.rules.notation.reading import Unstarted, play_file
    from companion.rules.notation.writing import summary, unstarted_summary
    from companion.userdata.content_files import read_bounded

    name = "standard input" if file == "-" else file
    data = sys.stdin.buffer.read(MOST_BYTES + 1) if file == "-" else read_bounded(Path(file))
    result = play_file(data, name, content)
    refusals = [f"  Line {line} refused: {why}" for line, why in result.refused]
    if isinstance(result, Unstarted):
        if save:
            raise RulesError(f"The game in {name} never starts, so it cannot be saved. {result.why}")
        lines = [f"{name}: the game never starts.", *(refusals or [f"  {result.why}"])]
        return {"file": file, **unstarted_summary(result)}, "\n".join(lines)

    game = result.game
    facts = {"file": file, **summary(game, result.refused)}
    lines = [f"{name}: {options.TITLES[game.setup.game]}. {prompt(game.state)}"]
    if story:
        steps = zip([game.states[0], *game.states], game.standing, strict=False)
        facts["story"] = [line for before, action in steps for line in tell(before, action)]
        lines += [f"  {line}" for line in facts["story"]]
    lines += refusals + [_figure_line(figure_id, figure) for figure_id, figure in facts["figures"].items()]
    if game.state.outcome and options.uses_fingers(game.setup):
        lines.append("  Score: " + ", ".join(f"{player} {score}" for player, score in facts["score"].items()))
    if save:
        facts["id"] = _saved(game, name)
        lines.append(f"  Saved as game {facts['id']}.")
    return facts, "\n".join(lines)


def _figure_line(figure_id: str, figure: dict[str, Any]) -> str:
    at = "{:.0f} {:.0f}".format(*figure["at"]) if isinstance(figure["at"], list) else figure["at"]
    parts = [figure["state"], *([f"at {at}"] if at and figure["state"] in ("standing", "fainted") else [])]
    parts += [f"{word} {figure[word]}" for word in ("facing", "damage", "endurance", "die") if figure.get(word)]
    return f"  {figure_id} ({figure['player'] or 'prop'}): {', '.join(parts)}"


def _saved(game: "Game", source: str) -> object:
    from companion.cli.games.log_access import open_log

    with open_log() as journal:
        return journal.begin(game, source=source)
