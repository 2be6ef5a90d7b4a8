"""The options that say who is on the table: --armies, --foil and --roster."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer

from companion.errors import CompanionError
from companion.vision import Army, colour_rgb

ArmiesOption = Annotated[
    str, typer.Option("--armies", metavar="red,blue", help="Each army's paper: a colour word, #rrggbb, or NAME=COLOUR.")
]
FoilOption = Annotated[list[str] | None, typer.Option("--foil", metavar="ARMY", help="The army whose frogs are foil.")]
RosterOption = Annotated[
    list[str] | None,
    typer.Option("--roster", metavar="ARMY=KIND,...", help="An army's figures, as in red=frog,frog,crane."),
]


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def parse_armies(armies: str, foil: Sequence[str] | None = None, rosters: Sequence[str] | None = None) -> list[Army]:
    from companion.vision import KINDS, MODEL

    known: dict[str, Army] = {}
    for item in _items(armies):
        name, _, colour = (part.strip() for part in item.rpartition("="))
        colour_rgb(colour)
        name = name or colour
        if name.casefold() in known:
            raise CompanionError(f"--armies names {name} twice. Give each army its own colour.")
        known[name.casefold()] = Army(name, colour)
    if not known:
        raise CompanionError("--armies names no army. List the papers' colours, as in --armies red,blue.")

    def key_of(name: str, option: str) -> str:
        if name.strip().casefold() not in known:
            names = ", ".join(army.name for army in known.values())
            raise CompanionError(f"{option} names {name.strip()!r}, which is not in --armies. Use one of {names}.")
        return name.strip().casefold()

    for name in _items(",".join(foil or ())):
        key = key_of(name, "--foil")
        known[key] = replace(known[key], foil_frogs=True)
    for roster in rosters or ():
        name, _, listed = roster.partition("=")
        kinds = tuple("_".join(kind.lower().replace("-", " ").split()) for kind in _items(listed))
        if not kinds:
            raise CompanionError(f"--roster {roster!r} lists no figures. Write it as --roster red=frog,frog,crane.")
        if unknown := [kind for kind in kinds if kind not in (*KINDS, MODEL)]:
            raise CompanionError(f"{unknown[0]!r} is not a kind of figure. Use {', '.join(KINDS)} or {MODEL}.")
        key = key_of(name, "--roster")
        known[key] = replace(known[key], roster=known[key].roster + kinds)
    return list(known.values())
