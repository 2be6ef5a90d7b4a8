"""Checks of everything that a game by camera needs, each problem with its cure."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from calibration.errors import CalibrationError
from calibration.hands.landmarks import load_hand_model
from calibration.table import Table
from companion.devices.settings import load_device_settings
from companion.doctor.picture_checks import Finding, check_view
from companion.errors import CompanionError
from companion.journal import Journal
from companion.setup.camera.saved_table import load_table, recognise
from companion.userdata.home import home
from companion.userdata.settings import load_settings
from companion.vision import WANTED_PX, Picture, PictureFile, Source, cameras, likeliest, open_source, steadiest
from companion.voice.speaker import GET_A_VOICE, NO_VOICE, voice_command
from hardware.errors import HardwareError
from hardware.ports import find_again, list_ports, open_port

LEAST_HEIGHT_PX = 720  # Over a kitchen table, a frog is then twelve pixels across.
LEAST_FPS = 8  # Any slower, and a call cannot come within half a second.
TIMING_S = 1.5
FLICKER_FRAMES = 12
LEAST_FREE_MB = 200  # A year of games, with their photos.


def examine(spec: str | None = None, table: Table | None = None) -> Iterator[Finding]:
    """Each finding as it is made. With no SOURCE, it tries the camera last chosen, or else the first."""
    yield from check_camera(spec, table)
    yield check_hand_model()
    yield check_voice()
    yield from check_ports()
    yield check_data_folder()


def check_camera(spec: str | None, table: Table | None) -> Iterator[Finding]:
    """The camera, and all that its picture shows. With no table, it tries the one that the app remembers."""
    try:
        with open_source(_usual_camera() if spec is None else spec) as source:
            image = steadiest(source)
            fps, frames = (None, []) if isinstance(source, PictureFile) else _sample(source)
    except CompanionError as error:
        yield Finding.of_error("camera", error)
        for check in ("resolution", "frame rate", "light", "glare", "markers", "detail", "room"):
            yield Finding(check, "skipped", "Needs a picture.")
        return
    others = [camera.name for camera in cameras() if camera.name != source.name]
    yield Finding("camera", "ok", f"{source.name}." + (f" Also plugged in: {', '.join(others)}." if others else ""))
    if flaw := source.trouble or source.notice:
        yield Finding.of_error("camera", flaw, "warning")
    yield _resolution(image.shape[1], image.shape[0])
    if fps is None:
        yield Finding("frame rate", "skipped", "Needs a moving picture.")
    elif fps >= LEAST_FPS:
        yield Finding("frame rate", "ok", f"{fps:.0f} frames a second.")
    else:
        cure = "Add light, plug the webcam straight into the computer, or bring the phone nearer the router."
        yield Finding("frame rate", "warning", f"{fps:.0f} frames a second, so calls will come late.", cure)
    if table is None:
        try:
            remembered = load_table()
            table = remembered and recognise(remembered, image)
            if remembered and table and table.camera != remembered.camera and table.marker_corners_mm:
                table = remembered  # So that a zoom or a mirror since the fit is named.
        except CalibrationError as error:
            yield Finding.of_error("table", error, "warning")
    yield from check_view(image, table, frames)


def _usual_camera() -> str:
    try:
        chosen = load_settings().camera
    except CompanionError:  # The data folder's check reports it.
        chosen = ""
    guess = likeliest(cameras())
    return chosen or (guess.spec if guess else "0")


def _sample(source: Source) -> tuple[float | None, list[Picture]]:
    """The frame rate that the camera sends, whether or not this computer keeps up, and a run of its frames."""
    counts: list[tuple[float, int]] = []
    frames: list[Picture] = []
    for frame in source:
        counts.append((frame.t, source.grabbed))
        frames = [*frames[-FLICKER_FRAMES:], frame.image]
        if frame.t - counts[0][0] >= TIMING_S:
            break
    if source.live and source.trouble:
        raise CompanionError(source.trouble)
    if len(counts) < 2 or counts[-1][0] == counts[0][0]:
        return None, frames
    return (counts[-1][1] - counts[0][1]) / (counts[-1][0] - counts[0][0]), frames


def _resolution(width: int, height: int) -> Finding:
    size = f"{width} × {height}"
    if min(width, height) >= min(WANTED_PX):
        return Finding("resolution", "ok", f"{size}.")
    if min(width, height) >= LEAST_HEIGHT_PX:
        return Finding("resolution", "ok", f"{size}, which will do. 1080p sees frogs better.")
    cure = "Use a 720p or 1080p camera. In a phone's camera app, raise the video size."
    return Finding("resolution", "warning", f"{size} is enough only for a small table.", cure)


def check_hand_model() -> Finding:
    """Whether fingers can be measured."""
    try:
        load_hand_model()
    except CalibrationError as error:
        return Finding.of_error("hand model", error)
    return Finding("hand model", "ok", "Loaded.")


def check_voice() -> Finding:
    if command := voice_command():
        return Finding("voice", "ok", f"Speaks through {'Windows' if sys.platform == 'win32' else command[0]}.")
    return Finding("voice", "warning", NO_VOICE, GET_A_VOICE)


def check_ports() -> Iterator[Finding]:
    """The lights and dice that the players chose. No other port is opened."""
    present = list_ports()
    try:
        devices = load_device_settings().devices
    except CompanionError as error:
        yield Finding.of_error("serial ports", error)
        return
    for device in devices:
        port = find_again(device.port, present)
        if port is None:
            cure = "Plug it in, or play without it. Some cables carry only power."
            yield Finding("serial ports", "warning", f"{device.port.label} is unplugged.", cure)
            continue
        try:
            open_port(port.path, device.baud).close()
        except HardwareError as error:
            yield Finding.of_error("serial ports", error, "warning")
        else:
            yield Finding("serial ports", "ok", f"{port.label} opens, as {device.kind.value}.")
    if not devices:
        plugged = ", ".join(port.label for port in present if port.usb_id)
        found = f"Plugged in but not chosen: {plugged}." if plugged else "No lights or dice are plugged in."
        yield Finding("serial ports", "ok", f"{found} Games need none.")


def check_data_folder() -> Finding:
    """Whether games can be saved."""
    folder = home()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"?")
        free_mb = shutil.disk_usage(folder).free // 1_000_000
        load_settings()
        trouble = _log_trouble(folder)
    except OSError as error:
        cure = "Set COMPANION_HOME to a folder that you can write to."
        return Finding("data folder", "problem", f"Cannot write in {folder}: {error.strerror}.", cure)
    except CompanionError as error:
        return Finding.of_error("data folder", error)
    if trouble:
        return trouble
    if free_mb < LEAST_FREE_MB:
        return Finding("data folder", "warning", f"{folder} has only {free_mb} MB free.", "Free some space.")
    return Finding("data folder", "ok", f"{folder}, with {free_mb / 1000:.1f} GB free.")


def _log_trouble(folder: Path) -> Finding | None:
    with Journal(folder) as journal:
        if journal.failure:
            return Finding.of_error("data folder", journal.failure)
        cure = "Look over `companion games list`."
        return Finding("data folder", "warning", journal.notice, cure) if journal.notice else None
