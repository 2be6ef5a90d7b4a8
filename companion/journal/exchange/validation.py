"""Checks on an imported game beyond its types, so that a damaged one is refused now and cannot crash the app later."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from companion.journal.journal import actions_of
from companion.journal.records import EARLIEST_YEAR, MAX_NUMBER, GameRecord, PlayerProfile, Veteran
from companion.journal.report.turns import chapters
from companion.journal.stats.army_stats import army_stats_of
from companion.journal.storage.photos import fitted
from companion.rules import Game, bad_name
from companion.rules.events import Started
from companion.rules.notation.writing import write_game
from companion.rules.options import filled
from companion.rules.spelling import key

LATEST_YEAR = 2999  # Windows cannot show a later moment in local time.
MAX_DEPTH = 24  # A real step nests less than half as deep.
MAX_FIGURE_STATES = 20_000_000  # Steps times figures. A replay holds each step's state in memory.


class UnsoundError(Exception):
    """A record that this app cannot have written."""


def check_player(profile: PlayerProfile) -> None:
    """Raise UnsoundError unless a player could be real."""
    _check_values(profile)
    if not key(profile.name):
        raise UnsoundError("a player has no name")


def check_veteran(veteran: Veteran, portrait: bytes | None) -> None:
    """Raise UnsoundError unless a named figure could be real."""
    _check_values(veteran)
    if bad_name(veteran.name) or not key(veteran.player):
        raise UnsoundError("a figure lacks a name or a player")
    try:
        if portrait is not None:
            fitted(portrait)
    except ValueError as error:
        raise UnsoundError(f"{veteran.name}: {error}") from error


def check_record(record: GameRecord) -> None:
    """Raise UnsoundError unless a game replays, can be narrated and comes to the result that it claims."""
    summary = record.summary
    try:
        _check_values(record)
        seats = range(len(summary.players))
        if len({key(name) for name in summary.players} - {""}) != len(seats):
            raise UnsoundError("each player needs a name of their own")
        by_seat = (summary.scores, summary.counts, summary.family.extra_points if summary.family else ())
        if summary.winner_seat not in (None, *seats) or any(len(each) not in (0, len(seats)) for each in by_seat):
            raise UnsoundError("its result does not fit its players")
        if summary.actions != len(record.steps) or not (record.steps or summary.finished):
            raise UnsoundError("some of its steps are missing")
        if record.steps:
            _check_play(record)
        for jpeg in (*record.photos.values(), *record.portraits.values()):
            fitted(jpeg)
    except Exception as error:  # Replaying does not check events, so edited ones may raise anything.
        why = error if isinstance(error, UnsoundError | ValueError) else "its steps do not fit together"
        raise UnsoundError(f"game {summary.id}: {why}") from error


def _check_play(record: GameRecord) -> None:
    starts = [event for step in record.steps for event in step.action.events if isinstance(event, Started)]
    if len(starts) != 1:
        raise UnsoundError("it must start exactly once")
    setup = starts[0].setup
    if len(setup.figures) * sum(len(step.action.events) for step in record.steps) > MAX_FIGURE_STATES:
        raise UnsoundError("it is far longer than any real game")
    filled(setup)
    game = Game.replay(actions_of(record))
    if setup.game != record.summary.game or record.summary.reached(game.state, len(record.steps)) != record.summary:
        raise UnsoundError("its result is not what its steps lead to")
    names = {None, *record.summary.players}
    for state in game.states:
        if state.figures.keys() != game.states[0].figures.keys() or not {state.to_act, state.first} <= names:
            raise UnsoundError("it names somebody who is not in it")
        if not all(figure.player in names for figure in state.figures.values()):
            raise UnsoundError("a figure belongs to nobody in it")
    chapters(game)
    write_game(game)
    army_stats_of(game.actions)


def _check_values(value: Any, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise UnsoundError("it is nested too deeply")
    if isinstance(value, int | float):
        if abs(value) > MAX_NUMBER:
            raise UnsoundError("a number is far too large")
    elif isinstance(value, datetime):
        if not EARLIEST_YEAR <= value.year <= LATEST_YEAR:
            raise UnsoundError(f"the year {value.year} cannot be right")
    elif isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _check_values(item, depth + 1)
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            _check_values(getattr(value, name), depth + 1)
