"""The options that say who is on the table: --armies, --foil, --roster and --learn."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from companion.cli.output import warn
from companion.errors import CompanionError
from companion.vision import Army, Point, colour_rgb

if TYPE_CHECKING:
    from calibration.table import Table
    from companion.setup.camera.marked_deployment import MarkedDeployment
    from companion.vision import Mark, Picture

ArmiesOption = Annotated[
    list[str],
    typer.Option("--armies", metavar="red,blue", help="Each army's paper: a colour word, #rrggbb, or NAME=COLOUR."),
]
FoilOption = Annotated[list[str] | None, typer.Option("--foil", metavar="ARMY", help="The army whose frogs are foil.")]
RosterOption = Annotated[
    list[str] | None,
    typer.Option("--roster", metavar="ARMY=KIND,...", help="An army's figures, as in red=frog,frog,crane."),
]
LearnOption = Annotated[
    Path | None,
    typer.Option("--learn", metavar="FILE", help="A deployment to learn the armies from: a line of `scan --json`."),
]


class _Figure(msgspec.Struct):
    army: str
    kind: str
    centre_px: tuple[float, float]
    centre_mm: tuple[float, float] | None = None


class _Deployment(msgspec.Struct):
    image: str
    figures: list[_Figure]


@dataclass(frozen=True)
class _Marked:
    """A deployment's picture as it is read, with a mark for each figure in the file."""

    picture: Picture
    marks: list[Mark]
    deployment: _Deployment

    def warn_of(self, unseen: Sequence[Mark]) -> None:
        from companion.vision import source_name

        for mark in unseen:
            place = "{:.0f}, {:.0f}".format(*self.deployment.figures[self.marks.index(mark)].centre_px)
            name = source_name(self.deployment.image)
            warn(f"Nothing shows at {place} in {name}, where {mark.army} has a figure. Check its centre_px.")


def items(lists: Sequence[str]) -> list[str]:
    """All that an option lists, however many times it was given."""
    return [item.strip() for text in lists for item in text.split(",") if item.strip()]


def named(name: str, names: Iterable[str], option: str) -> str:
    """The army that an option names, as --armies spells it."""
    spelt = {each.casefold(): each for each in names}
    if name.strip().casefold() not in spelt:
        listed = ", ".join(spelt.values())
        raise CompanionError(f"{option} names {name.strip()!r}, which is not in --armies. Use one of {listed}.")
    return spelt[name.strip().casefold()]


def split_roster(roster: str) -> tuple[str, list[str]]:
    """Whose roster it is, and what is on it."""
    name, _, listed = roster.partition("=")
    if not items([listed]):
        raise CompanionError(f"--roster {roster!r} lists no figures. Write it as --roster red=frog,frog,crane.")
    return name, items([listed])


def _kind(text: str) -> str:
    from companion.vision import KINDS, MODEL

    kind = "_".join(text.lower().replace("-", " ").split())
    if kind not in (*KINDS, MODEL):
        raise CompanionError(f"{kind!r} is not a kind of figure. Use {', '.join(KINDS)} or {MODEL}.")
    return kind


def parse_armies(
    armies: str | Sequence[str], foil: Sequence[str] | None = None, rosters: Sequence[str] | None = None
) -> list[Army]:
    known: dict[str, Army] = {}
    for item in items([armies] if isinstance(armies, str) else armies):
        name, _, colour = (part.strip() for part in item.rpartition("="))
        colour_rgb(colour)
        name = name or colour
        if name.casefold() in map(str.casefold, known):
            raise CompanionError(f"--armies names {name} twice. Give each army its own colour.")
        known[name] = Army(name, colour)
    if not known:
        raise CompanionError("--armies names no army. List the papers' colours, as in --armies red,blue.")
    for name in items(foil or ()):
        army = known[named(name, known, "--foil")]
        known[army.name] = replace(army, foil_frogs=True)
    for name, kinds in map(split_roster, rosters or ()):
        army = known[named(name, known, "--roster")]
        known[army.name] = replace(army, roster=(*army.roster, *map(_kind, kinds)))
    return list(known.values())


def rescaled(px: Point, scale: float) -> Point:
    """A pixel's place in a picture that is this many times as large."""
    return round((px[0] + 0.5) * scale - 0.5, 1), round((px[1] + 0.5) * scale - 0.5, 1)


def learnt_from(path: Path, armies: Sequence[Army], table: Table | None) -> list[Army]:
    """The armies, knowing each figure of a confirmed deployment."""
    from calibration.fitting.bump import refit
    from companion.vision import Finder

    read = _read_deployment(path, armies)
    finder = Finder(armies, table and refit(table, read.picture))
    read.warn_of(finder.learn(read.picture, read.marks))
    return list(finder.armies)


def marked_in(path: Path, armies: Sequence[Army], table: Table, models: bool) -> MarkedDeployment:
    """The deployment that a file confirms. With `models`, every figure is a plain fighter."""
    from companion.setup.camera.marked_deployment import MarkedDeployment
    from companion.vision import MODEL

    read = _read_deployment(path, armies)
    if models:
        read = replace(read, marks=[replace(mark, kind=MODEL) for mark in read.marks])
    elif any(mark.kind == MODEL for mark in read.marks):
        raise CompanionError(f"This game needs each figure's kind, and {path} says only {MODEL!r}. Name the creatures.")
    places_mm = [figure.centre_mm for figure in read.deployment.figures]
    marked = MarkedDeployment(read.picture, read.marks, places_mm, armies, table)
    read.warn_of(marked.unseen)
    return marked


def _read_deployment(path: Path, armies: Sequence[Army]) -> _Marked:
    from companion.vision import Mark, photo_scale, still

    cure = "Save one line of `scan --json` in it, with `image`, and each figure's `army`, `kind` and `centre_px`."
    try:
        deployment = msgspec.convert(json.loads(path.read_bytes()), _Deployment)  # This reads UTF-16 and a BOM too.
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. {cure}") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise CompanionError(f"{path} is not a deployment ({error}). {cure}") from error
    if not deployment.figures:
        raise CompanionError(f"{path} lists no figures. {cure}")
    names, marks = {army.name.casefold(): army.name for army in armies}, []
    for figure in deployment.figures:
        army = names.get(figure.army.strip().casefold())
        if army is None:
            raise CompanionError(f"{path} has a figure of {figure.army!r}, which is not in --armies. Add it there.")
        marks.append(Mark(army, _kind(figure.kind), figure.centre_px))
    beside = path.parent / deployment.image
    source = str(beside) if beside.exists() and not Path(deployment.image).exists() else deployment.image
    picture, scale = still(source), photo_scale(source)
    return _Marked(
        picture, [replace(each, centre_px=rescaled(each.centre_px, 1 / scale)) for each in marks], deployment
    )
