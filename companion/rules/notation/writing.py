"""A game as notation, and as the summary that scripts read."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from companion.rules import options
from companion.rules.common.missions import count_of
from companion.rules.game import Game
from companion.rules.model.setup import Figure, Player, Setup
from companion.rules.model.state import State
from companion.rules.notation import pieces
from companion.rules.notation.orders import command_line, optional, terrain_line
from companion.rules.notation.reading import Unstarted
from companion.rules.notation.text import quoted, written
from companion.rules.rulesets import ruleset
from companion.rules.start.defaults import completed

__all__ = ["command_line", "setup_lines", "summary", "unstarted_summary", "write_game"]

Refused = Sequence[tuple[int, str]]

# What format 3 added, besides the fields of players and figures.
_NEW_OPTIONS = ("rounds", "mission", "pond", "wounds")
_NEW_COMMAND = re.compile("(overrule |seen )*(stop|seen within)")


def write_game(game: Game) -> str:
    """The whole game, with its undos. Read back, it is the same game."""
    commands = [command_line(action.command) for action in game.actions[1:]]
    has_new_words = not ruleset(game.setup).on_board and any(map(_NEW_COMMAND.match, commands))
    return "\n".join([*setup_lines(game.setup, has_new_words), *commands, ""])


def setup_lines(setup: Setup, has_new_words: bool = False) -> list[str]:
    """A completed set-up, down to `start`. `has_new_words` says that a command to follow needs format 3."""
    usual = {option.name: option.default for option in options.OPTIONS[setup.game]}
    chosen = {name: value for name, value in setup.options.items() if value != usual.get(name)}
    is_new = (
        has_new_words
        or any(name in _NEW_OPTIONS or value == "short" for name, value in chosen.items())
        or any(player.points for player in setup.players)
        or any(figure.name or figure.surrendered for figure in setup.figures)
    )
    return [
        f"game {setup.game}",
        f"format {3 if is_new else 2 if any(player.computer for player in setup.players) else 1}",
        *(f"option {name} {value}" for name, value in chosen.items()),
        *map(_player_line, setup.players),
        *optional(first=setup.first),
        *map(pieces.creature_line, setup.creatures),  # Built-in kinds too, since the reader's may differ.
        *([f"field {'  '.join(written(*corner) for corner in setup.field)}"] if setup.field else []),
        *map(terrain_line, setup.terrain),
        *(_figure_line(setup, figure) for figure in setup.figures),
        "start anywhere" if setup.anywhere else "start",
    ]


def summary(game: Game, refused: Refused = ()) -> dict[str, Any]:
    """What `referee --json` prints for a game."""
    state, outcome = game.state, game.state.outcome
    return {
        "game": state.setup.game,
        "winner": (outcome.winner or "draw") if outcome else None,
        "reason": outcome.reason if outcome else None,
        "to_act": state.to_act,
        "phase": state.phase,
        "score": {player: _plain(score) for player, score in state.score.items()},
        "round": state.round,
        **({} if ruleset(state.setup).on_board else _counts(state)),
        **_details(state.figures.values(), refused),
    }


def unstarted_summary(result: Unstarted) -> dict[str, Any]:
    """The same for a game that never started."""
    setup = completed(result.setup)
    return {
        "game": setup.game,
        **dict.fromkeys(("winner", "reason", "to_act", "phase")),
        "score": {player.name: 0 for player in setup.players},
        **_details(setup.figures, result.refused),
    }


def _counts(state: State) -> dict[str, dict[str, int]]:
    counts = {player.name: count_of(state, player.name) for player in state.setup.players}
    held = {"held": {name: count.held for name, count in counts.items()}} if options.pond_mm(state.setup) else {}
    return {"lost": {name: count.lost for name, count in counts.items()}, **held}


def _details(figures: Iterable[Figure], refused: Refused) -> dict[str, Any]:
    return {
        "refused": [{"line": line, "why": why} for line, why in refused],
        "figures": {figure.id: _figure_summary(figure) for figure in figures},
    }


def _figure_summary(figure: Figure) -> dict[str, Any]:
    at = [_plain(round(mm, 2)) for mm in figure.at] if figure.at else figure.square
    extras: dict[str, object] = {"endurance": figure.endurance, "facing": figure.facing, "die": figure.die}
    extras |= {"name": figure.name or None, "king": figure.king or None}
    return {
        "player": figure.player,
        "state": figure.state,
        "damage": figure.damage,
        "at": at,
        **{name: value for name, value in extras.items() if value is not None},
    }


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number


def _player_line(player: Player) -> str:
    details = optional(finger=player.finger_mm, half=player.half_finger_mm, colour=player.colour or None)
    details += optional(points=player.points, autoplay=player.computer)
    return " ".join(["player", quoted(player.name), *details, *(["foil"] if player.foil_frogs else [])])


def _figure_line(setup: Setup, figure: Figure) -> str:
    names = [quoted(figure.id), *([quoted(figure.player)] if figure.player else [])]
    state = optional(state=None if figure.state == "standing" else figure.state)
    if ruleset(setup).on_board:
        lying = optional(name=figure.kind or None, at=figure.square, facing=figure.facing)
        hidden = ["hidden"] if figure.face_down else []
        return " ".join(
            ["tile" if figure.player else "prop", *names, *lying, *pieces.tile_words(figure), *hidden, *state]
        )
    lying = optional(at=figure.at, radius=figure.radius_mm, damage=figure.damage or None)
    if not ruleset(setup).uses_fingers:
        details = [*optional(name=figure.kind or None), *lying, *pieces.fighter_words(figure)]
    else:
        usual = next(creature.endurance for creature in setup.creatures if creature.kind == figure.kind)
        details = [
            quoted(figure.kind),
            *lying,
            *optional(endurance=None if figure.endurance == usual else figure.endurance),
            *optional(name=figure.name or None),
            *["king"] * figure.king,
            *["absent"] * (figure.surrendered and figure.state == "retreated"),
        ]
    return " ".join(["figure", *names, *details, *state, *optional(outline=figure.outline_mm)])
