"""`companion dice`: the dice in still pictures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.armies import rescaled
from companion.cli.output import JsonFlag, report, warn
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.vision import Picture, SeenDie

FRAMES = 4  # Of a video or a camera.
WARM_UP_S = 1.0  # A webcam's exposure and focus take about this long to come to rest.


def register(app: typer.Typer) -> None:
    app.command()(dice)


def dice(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Pictures; or a video, camera or stream.")],
    table: Annotated[Path | None, typer.Option(help="From `calibrate table`. Without it, pixels only.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read the six-sided dice in pictures."""
    from calibration.fitting.view import check_view
    from calibration.picture_faults import NO_COLOUR
    from calibration.table import Table
    from companion.vision import DiceReader, dice_size_warning, photo_scale, source_name

    fitted, reader = Table.load(table) if table else None, DiceReader()
    for source in images:
        pictures, name, scale = _pictures(source), source_name(source), photo_scale(source)
        fitted_now, doubts = check_view(fitted, pictures[0]) if fitted else (None, [])
        fitted_now = fitted_now and fitted_now.for_size((pictures[0].shape[1], pictures[0].shape[0]))
        for doubt in doubts:
            if doubt != NO_COLOUR:  # Pips need none.
                warn(doubt)
        seen = [replace(die, centre_px=rescaled(die.centre_px, scale)) for die in reader.read(pictures, fitted_now)]
        data = [{"value": die.value, "centre_px": die.centre_px, "centre_mm": die.centre_mm} for die in seen]
        report(as_json, {"image": name, "dice": data}, _as_text(name, seen))
    if fitted_now and (warning := dice_size_warning(fitted_now)):
        warn(warning)


def _pictures(name: str) -> "list[Picture]":
    from companion.vision import PictureFile, open_source

    pictures = []
    with open_source(name) as source:
        if isinstance(source, PictureFile):
            return [source.image]
        if source.notice:
            warn(source.notice)
        source.on_trouble = lambda _: source.close()
        for frame in source:
            if not source.live or frame.t >= WARM_UP_S:
                pictures.append(frame.image)
            if len(pictures) == FRAMES:
                break
    if not pictures:
        raise CompanionError(f"{source.name} stopped before it gave a picture. Connect it again.")
    return [picture for picture in pictures if picture.shape == pictures[-1].shape]


def _as_text(name: str, seen: "Sequence[SeenDie]") -> str:
    lines = [f"{name}: {len(seen)} {'die' if len(seen) == 1 else 'dice'}"]
    for die in seen:
        (x, y), unit = (die.centre_mm, "mm") if die.centre_mm else (die.centre_px, "px")
        lines.append(f"  {die.value or 'unsure':<6}  {x:5.0f}, {y:4.0f} {unit}")
    return "\n".join(lines)
