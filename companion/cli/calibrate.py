"""`companion calibrate table`, `companion calibrate finger` and `companion locate`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.output import JsonFlag, report, warn, working
from companion.errors import CompanionError
from companion.setup import lengths as parse

if TYPE_CHECKING:
    from calibration.hands.finger import Reading
    from calibration.table import Table

PATIENCE_S = 60.0  # How long a camera waits for a hand.
PICTURES_OFF = 0.5  # A pixel may lie this far outside the picture, as a share of it. Further off, the lens is unknown.
FITTED_TO = {"markers": "the markers", "paper": "the plain sheet", "corners": "the table's corners"}
NOT_BARE = "Figures stand in the picture of the empty table, so it was left out. For the best results, take it again."
NO_SHEET = (
    "There is no centre sheet, so the centre is midway between the corner markers, and they are taken to be printed "
    "at 100 %. To check that, lay the sheet and fit again."
)

SOURCE_HELP = "A camera's number or name, a stream's URL, a video, a picture, or browser for a phone."
Paper = Annotated[str | None, typer.Option(metavar="a4|letter", help="Go by a plain sheet of this size.")]
Ruler = Annotated[str | None, typer.Option(metavar="LENGTH", help="The measured length of the kit's 200 mm ruler.")]


def register(app: typer.Typer) -> None:
    """Add the commands."""
    calibrate = typer.Typer(help="Fit the camera to the table, or measure a finger.", no_args_is_help=True)
    calibrate.command("table")(fit_the_table)
    calibrate.command("finger")(measure_a_finger)
    app.add_typer(calibrate, name="calibrate")
    app.command("locate", context_settings={"ignore_unknown_options": True})(locate)  # -3,40 is a pixel, not an option.


def fit_the_table(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)],
    out: Annotated[Path, typer.Option(metavar="TABLE", help="The file to write.")],
    empty: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="The same view without the centre sheet or any figures.")
    ] = None,
    ruler: Ruler = None,
    paper: Paper = None,
    corner: Annotated[
        list[str] | None, typer.Option(metavar="U,V", help="A corner of the table, in pixels. Give four, and --size.")
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="AxB", help="The table's sides: 1200x800 or 48x32in.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Fit the camera to the table, from the centre sheet and the corner markers."""
    from calibration.fitting.aim import warnings_about
    from calibration.fitting.fit import fit_table, same_size, with_empty
    from calibration.fitting.without_printer import fit_corners, fit_paper
    from calibration.markers.detect import find_markers
    from calibration.markers.layout import SHEET_IDS
    from calibration.picture_faults import picture_warnings
    from companion.vision import focal_px, photo_scale, still, truly_bare

    ruler_mm = _ruler_mm(ruler)
    if bool(corner) != bool(size) or (paper and size):
        raise CompanionError("With no markers, give either --paper, or else --size and four of --corner.")
    if any(out.exists() and Path(given).exists() and out.samefile(given) for given in (source, empty) if given):
        raise CompanionError(f"{out} is the picture itself, and would be lost. Give --out another name.")
    image, reduced = still(source, warn), photo_scale(source)
    bare = still(empty, warn) if empty and empty != source else None
    with working("Fitting the table"):
        if corner and size:
            corners_px = [_as_read(parse.point_px(text), reduced) for text in corner]
            table = fit_corners(image, corners_px, parse.table_size_mm(size), bare, focal_px(source))
        elif paper:
            table = fit_paper(image, paper, bare, focal_px(source))
        else:
            table = fit_table(image, bare, ruler_mm)
    if empty == source:
        if table.method != "corners" and not Path(source).is_file():
            typer.prompt("Take the sheet away, then press Enter", default="", show_default=False, err=True)
        table = with_empty(table, same_size(still(source), image))
    table, figures = truly_bare(table)
    replace(table, photo_scale=reduced).save(out)
    warnings = warnings_about(table) + picture_warnings(image) + [NOT_BARE] * bool(figures)
    if table.method == "markers" and ruler_mm is None and not find_markers(image, SHEET_IDS):
        warnings.append(NO_SHEET)
    data = {
        "error_mm": table.error_mm,
        "method": table.method,
        "height_mm": round(table.camera_mm[2]),
        "tilt_deg": round(table.tilt_deg, 1),
        "corner_markers": sorted(table.marker_corners_mm),
        "warnings": warnings,
        "out": str(out),
    }
    text = f"Fitted to {FITTED_TO[table.method]}: lengths are good to ± {table.error_mm:g} mm. Saved as {out}."
    report(as_json, data, text)
    for line in warnings:
        warn(line)


def _ruler_mm(typed: str | None) -> float | None:
    from calibration.fitting.fit import print_scale

    ruler_mm = None if typed is None else parse.length_mm(typed)
    if ruler_mm is not None:
        print_scale(ruler_mm)  # Refuse a slip before any camera is opened.
    return ruler_mm


def _as_read(pixel: tuple[float, float], photo_scale: int) -> tuple[float, float]:
    """A pixel of a photo's file, in the photo as it was read."""
    return (pixel[0] + 0.5) / photo_scale - 0.5, (pixel[1] + 0.5) / photo_scale - 0.5


def locate(
    points: Annotated[list[str], typer.Argument(metavar="U,V...", help="Pixels, across and down from the top left.")],
    table: Annotated[Path, typer.Option(metavar="TABLE", help="The file from `calibrate table`.")],
    as_json: JsonFlag = False,
) -> None:
    """Turn pixels into points on the table, in millimetres from its centre."""
    from calibration.table import Table

    pixels = [parse.point_px(text) for text in points]
    fitted = Table.load(table)
    as_read = [_as_read(pixel, fitted.photo_scale) for pixel in pixels]
    for text, pixel in zip(points, as_read, strict=True):
        if any(abs(at / side - 0.5) > 0.5 + PICTURES_OFF for at, side in zip(pixel, fitted.size_px, strict=True)):
            width, height = (side * fitted.photo_scale for side in fitted.size_px)
            raise CompanionError(f"{text} is far outside the picture. Give a pixel within {width} x {height}.")
        if not fitted.camera.sees_table(pixel):
            raise CompanionError(f"{text} is above the table's horizon. Give a pixel that shows the table.")
    for (u, v), (x, y) in zip(pixels, (fitted.to_mm(as_read).round(2) + 0.0).tolist(), strict=True):
        report(as_json, {"px": [u, v], "mm": [x, y]}, f"{u:g},{v:g} is at {x:.1f}, {y:.1f} mm")


def measure_a_finger(
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help=SOURCE_HELP)] = None,
    table: Annotated[Path | None, typer.Option(metavar="TABLE", help="The file from `calibrate table`.")] = None,
    paper: Paper = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Remember it as this player's finger.")] = None,
    length: Annotated[str | None, typer.Option(metavar="LENGTH", help="A ruler's reading: 85, 8.5cm or 3.3in.")] = None,
    half: Annotated[str | None, typer.Option(metavar="LENGTH", help="With --length: middle knuckle to tip.")] = None,
    ruler: Ruler = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure the index finger of a hand that lies flat on the centre sheet."""
    from companion.journal import tidy_name

    name = None if player is None else tidy_name(player)
    plus_minus_mm = None
    if length is not None and source is None:
        finger_mm, half_mm = parse.finger_lengths_mm(length, half)
    elif source is not None and length is None and half is None:
        from calibration.hands.posture import Advice
        from calibration.table import Table

        reading = _measure(source, Table.load(table) if table else None, paper, _ruler_mm(ruler))
        finger_mm, half_mm, plus_minus_mm = reading.finger_mm, reading.half_finger_mm, reading.plus_minus_mm
        if reading.is_rough:
            warn(Advice.ROUGH)
    else:
        raise CompanionError("Give either a SOURCE that shows the hand, or a ruler's reading, like --length 85.")
    text = f"Finger {finger_mm:g}{f' ± {plus_minus_mm:g}' if plus_minus_mm else ''} mm, half-finger {half_mm:g} mm."
    data = {"finger_mm": finger_mm, "half_finger_mm": half_mm, "plus_minus_mm": plus_minus_mm, "player": name}
    report(as_json, data, text)
    if name is not None:
        from companion.cli.games.log_access import open_log

        with open_log() as journal:
            journal.remember_finger(name, finger_mm, half_mm, plus_minus_mm)
        if not as_json:
            print(f"Remembered as {name}'s.")


def _measure(spec: str, table: "Table | None", paper: str | None, ruler_mm: float | None) -> "Reading":
    from calibration.hands.finger import measure_finger
    from calibration.hands.live_measure import FingerGatherer
    from calibration.hands.posture import Advice
    from companion.vision import PictureFile, focal_px, open_source

    with open_source(spec) as source:
        if isinstance(source, PictureFile):
            with working("Measuring the finger"):
                return measure_finger(source.image, table, paper, focal_px(spec), ruler_mm)
        source.on_trouble = lambda _: source.close()
        gatherer, advice, look = FingerGatherer(table, paper, ruler_mm), None, None
        for frame in source:
            if frame.look == look:
                continue
            look, progress = frame.look, gatherer.feed(frame.image, frame.t)
            if progress.reading:
                return progress.reading
            if source.live and progress.advice and progress.advice != advice:
                warn(progress.advice)
            advice = progress.advice
            if frame.t > PATIENCE_S:
                break
        else:
            if source.live:
                raise CompanionError(f"{source.name} stopped sending pictures. Connect it, and measure again.")
    if advice in (None, Advice.HOLD_STILL):
        raise CompanionError("The hand never lay still. Rest it on the sheet for two seconds, or type --length.")
    raise CompanionError(str(advice))
