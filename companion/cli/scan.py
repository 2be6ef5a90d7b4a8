"""`companion scan`: the figures in still pictures."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.armies import ArmiesOption, FoilOption, RosterOption, parse_armies
from companion.cli.output import JsonFlag, report, warn
from companion.errors import CompanionError
from companion.vision import Army, Detection

PICTURE_ENDINGS = (".jpg", ".jpeg", ".png")


def register(app: typer.Typer) -> None:
    app.command()(scan)


def scan(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Pictures; or a video, camera or stream.")],
    armies: ArmiesOption,
    table: Annotated[Path | None, typer.Option(help="From `calibrate table`. Without it, pixels only.")] = None,
    foil: FoilOption = None,
    roster: RosterOption = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Save what was seen: a .jpg or .png file, or a folder.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the figures in pictures."""
    declared = parse_armies(armies, foil, roster)
    drawings = _drawing_paths(images, draw)

    from calibration.fitting.bump import refit
    from calibration.table import Table
    from companion.vision import Finder, drawn, still, write_picture

    fitted = Table.load(table) if table else None
    finder = Finder(declared, fitted)
    for name, drawing in zip(images, drawings, strict=True):
        image = still(name)
        if fitted:
            finder.set_table(refit(fitted, image))
        figures = sorted(finder.find(image), key=lambda figure: (figure.army, figure.kind, figure.centre_px))
        if drawing:
            write_picture(drawing, drawn(image, figures, declared, finder.cover(image)))
        data = {"image": name, "figures": [_as_data(figure) for figure in figures], "drawn": drawing and str(drawing)}
        report(as_json, data, _as_text(name, figures, declared, drawing))
    for warning in finder.warnings(image):
        warn(warning)


def _drawing_paths(images: Sequence[str], draw: Path | None) -> Sequence[Path | None]:
    if draw is None:
        return [None] * len(images)
    if draw.suffix.lower() in PICTURE_ENDINGS:
        folder, stems, ending = draw.parent, [draw.stem] * len(images), draw.suffix
    elif draw.is_dir() or not (draw.suffix or draw.exists()):
        folder, stems, ending = draw, [f"{Path(name).stem}-seen" for name in images], ".jpg"
    else:
        raise CompanionError(f"Cannot draw to {draw}. Give a folder, or a name that ends in .jpg or .png.")
    paths = [
        folder / (f"{stem}-{number}{ending}" if stems.count(stem) > 1 else stem + ending)
        for number, stem in enumerate(stems, 1)
    ]
    if spoilt := {path.resolve() for path in paths} & {Path(name).resolve() for name in images}:
        raise CompanionError(f"Drawing would overwrite {spoilt.pop()}. Give --draw another name.")
    return paths


def _as_data(figure: Detection) -> dict[str, object]:
    return {
        "army": figure.army,
        "kind": figure.kind,
        "centre_px": figure.centre_px,
        "outline_px": figure.outline_px,
        "centre_mm": figure.centre_mm,
        "outline_mm": figure.outline_mm or None,
        "confidence": round(figure.confidence, 2),
    }


def _as_text(name: str, figures: Sequence[Detection], armies: Sequence[Army], drawing: Path | None) -> str:
    lines = [f"{name}: {len(figures)} {'figure' if len(figures) == 1 else 'figures'}"]
    width = max(len(army.name) for army in armies)
    for army in armies:
        own = [figure for figure in figures if figure.army == army.name]
        for figure in own:
            (x, y), unit = (figure.centre_mm, "mm") if figure.centre_mm else (figure.centre_px, "px")
            lines.append(f"  {army.name:<{width}}  {figure.kind.replace('_', ' '):<14}  {x:5.0f}, {y:4.0f} {unit}")
        missing = Counter(army.roster) - Counter(figure.kind for figure in own)
        if missing or not own:
            unseen = ", ".join(f"{count} × {kind.replace('_', ' ')}" for kind, count in missing.items())
            lines.append(f"  {army.name:<{width}}  " + (f"not seen: {unseen}" if missing else "none seen"))
    return "\n".join([*lines, f"  Drawn in {drawing}"] if drawing else lines)
