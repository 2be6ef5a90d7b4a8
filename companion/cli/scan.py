"""`companion scan`: the figures in still pictures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.armies import (
    ArmiesOption,
    FoilOption,
    LearnOption,
    RosterOption,
    learnt_from,
    parse_armies,
    rescaled,
)
from companion.cli.output import JsonFlag, report, warn
from companion.errors import CompanionError
from companion.vision import Army, Detection

PICTURE_ENDINGS = (".jpg", ".jpeg", ".png")
UNSEEN_CURE = "Check its colour, or point its figures out with --learn."


def register(app: typer.Typer) -> None:
    app.command()(scan)


def scan(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Pictures; or a video, camera or stream.")],
    armies: ArmiesOption,
    table: Annotated[Path | None, typer.Option(help="From `calibrate table`. Without it, pixels only.")] = None,
    foil: FoilOption = None,
    roster: RosterOption = None,
    learn: LearnOption = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Save what was seen: a .jpg or .png file, or a folder.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the figures in pictures."""
    declared = parse_armies(armies, foil, roster)
    drawings = _drawing_paths(images, draw)

    from calibration.fitting.view import check_view
    from calibration.picture_faults import picture_warnings
    from calibration.table import Table
    from companion.vision import Finder, drawn, photo_scale, source_name, still, write_picture

    fitted = Table.load(table) if table else None
    declared = learnt_from(learn, declared, fitted) if learn else declared
    for source, drawing in zip(images, drawings, strict=True):
        image, name = still(source, warn), source_name(source)
        seen_table, doubts = check_view(fitted, image) if fitted else (None, picture_warnings(image))
        finder = Finder(declared, seen_table)
        for doubt in doubts:
            warn(doubt if len(images) == 1 else f"{name}: {doubt}")
        figures = sorted(finder.find(image), key=lambda figure: (figure.army, figure.kind, figure.centre_px))
        if drawing:
            write_picture(drawing, drawn(image, figures, declared, finder.cover(image)))
        figures = [_in_file(figure, photo_scale(source)) for figure in figures]
        data = {"image": name, "figures": [_as_data(figure) for figure in figures], "drawn": drawing and str(drawing)}
        report(as_json, data, _as_text(name, figures, declared, drawing))
        for army in declared if as_json else ():
            if all(figure.army != army.name for figure in figures):
                warn(f"No figure of {army.name} was seen in {name}. {UNSEEN_CURE}")
    for warning in finder.warnings(image):
        warn(warning)


def _drawing_paths(images: Sequence[str], draw: Path | None) -> Sequence[Path | None]:
    if draw is None:
        return [None] * len(images)
    from companion.vision import source_name

    if draw.suffix.lower() in PICTURE_ENDINGS:
        folder, stems, ending = draw.parent, [draw.stem] * len(images), draw.suffix
    elif draw.is_dir() or not (draw.suffix or draw.exists()):
        folder, stems, ending = draw, [f"{Path(source_name(name)).stem}-seen" for name in images], ".jpg"
    else:
        raise CompanionError(f"Cannot draw to {draw}. Give a folder, or a name that ends in .jpg or .png.")
    paths = [
        folder / (f"{stem}-{number}{ending}" if stems.count(stem) > 1 else stem + ending)
        for number, stem in enumerate(stems, 1)
    ]
    if spoilt := {path.resolve() for path in paths} & {Path(name).resolve() for name in images}:
        raise CompanionError(f"Drawing would overwrite {spoilt.pop()}. Give --draw another name.")
    return paths


def _in_file(figure: Detection, scale: int) -> Detection:
    """In the pixels of the file, which may have been read reduced."""
    outline_px = tuple(rescaled(corner, scale) for corner in figure.outline_px)
    return replace(figure, centre_px=rescaled(figure.centre_px, scale), outline_px=outline_px)


def _as_data(figure: Detection) -> dict[str, object]:
    return {
        "army": figure.army,
        "kind": figure.kind,
        "centre_px": figure.centre_px,
        "outline_px": figure.outline_px,
        "centre_mm": figure.centre_mm,
        "outline_mm": figure.outline_mm or None,
        "confidence": round(figure.confidence, 2),
        "unexplained": figure.unexplained,
    }


def _as_text(name: str, figures: Sequence[Detection], armies: Sequence[Army], drawing: Path | None) -> str:
    lines = [f"{name}: {len(figures)} {'figure' if len(figures) == 1 else 'figures'}"]
    width = max(len(army.name) for army in armies)
    for army in armies:
        own = [figure for figure in figures if figure.army == army.name]
        for figure in own:
            (x, y), unit = (figure.centre_mm, "mm") if figure.centre_mm else (figure.centre_px, "px")
            extra = "  (not one of the deployed figures)" if figure.unexplained else ""
            lines.append(
                f"  {army.name:<{width}}  {figure.kind.replace('_', ' '):<14}  {x:5.0f}, {y:4.0f} {unit}{extra}"
            )
        missing = Counter(army.roster or [each.kind for each in army.known]) - Counter(figure.kind for figure in own)
        if missing or not own:
            unseen = ", ".join(f"{count} × {kind.replace('_', ' ')}" for kind, count in missing.items())
            lines.append(
                f"  {army.name:<{width}}  " + (f"not seen: {unseen}" if missing else f"none seen. {UNSEEN_CURE}")
            )
    return "\n".join([*lines, f"  Drawn in {drawing}"] if drawing else lines)
