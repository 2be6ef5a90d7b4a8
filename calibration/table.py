"""A fitted table: the way between pixels and millimetres, and its file."""

import json
import os
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

import cv2
import msgspec
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats, Image, size_of
from calibration.camera_model import Camera
from calibration.errors import CalibrationError

Method = Literal["markers", "paper", "corners"]

FORMAT = "indignity-table"
VERSION = 3
LARGEST_FILE_BYTES = 64_000_000  # Far more than any table's: a video given by mistake is not read into memory.
HELD_WAITS_S = (0.05, 0.1, 0.2, 0.4, 0.8)  # Windows cannot replace a file while a virus scanner has it open.
SHAPE_SLACK = 0.01  # 854 x 480 is 16:9 only nearly.
JPEG = (cv2.IMWRITE_JPEG_QUALITY, 97, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444)


@dataclass(frozen=True, eq=False)
class Table:
    """One camera's view of one table, in millimetres from the agreed centre, +x east and +y north."""

    camera: Camera
    error_mm: float  # Nineteen in twenty lengths up to 450 mm should be this close.
    field_mm: Floats  # The play area's outline.
    marker_corners_mm: dict[int, Floats] = field(default_factory=dict)  # The corner markers only.
    empty: Image | None = field(default=None, repr=False)  # The table without figures, as this camera sees it.
    method: Method = "markers"
    print_scale: float = 1.0  # The kit's printed size over its proper size.
    flaws: tuple[str, ...] = ()  # What the fit found wrong with the kit, each with its cure.
    photo_scale: int = 1  # How many times smaller than its file the fitted photo was read.

    @property
    def size_px(self) -> tuple[int, int]:
        """The pictures' width and height."""
        return self.camera.size_px

    @property
    def camera_mm(self) -> tuple[float, float, float]:
        """Where the lens is."""
        return self.camera.position_mm

    @property
    def tilt_deg(self) -> float:
        """The camera's slant from straight down."""
        return self.camera.tilt_deg

    def to_mm(self, points_px: ArrayLike, height_mm: float | Floats = 0.0) -> Floats:
        """The places on the table beneath these pixels, for things at this height. N x 2."""
        return self.camera.to_mm(points_px, height_mm)

    def to_px(self, points_mm: ArrayLike, height_mm: float | Floats = 0.0) -> Floats:
        """The pixels that show these places, at this height. N x 2."""
        return self.camera.to_px(points_mm, height_mm)

    def for_size(self, size_px: tuple[int, int]) -> "Table":
        """This table for the same view at another resolution."""
        width, height = int(size_px[0]), int(size_px[1])
        if (width, height) == self.size_px:
            return self
        if is_on_its_side(self.size_px, size_px):
            raise CalibrationError(
                "The picture has turned on its side since the table was fitted. "
                "Turn the camera back and lock its rotation, or fit the table again."
            )
        if not _is_same_shape(self.size_px, size_px):
            raise CalibrationError(
                f"The picture is {width} x {height}, but the table was fitted at {self.size_px[0]} x "
                f"{self.size_px[1]}, another shape. Fit the table again with this camera."
            )
        empty = None if self.empty is None else cv2.resize(self.empty, (width, height), interpolation=cv2.INTER_AREA)
        return replace(self, camera=self.camera.resized((width, height)), empty=empty)

    def flipped(self) -> "Table":
        """This table for the same view with left and right swapped."""
        empty = None if self.empty is None else cv2.flip(self.empty, 1)
        return replace(self, camera=self.camera.flipped(), empty=empty)

    def turned(self) -> "Table":
        """This table for the same view turned a quarter clockwise."""
        empty = None if self.empty is None else cv2.rotate(self.empty, cv2.ROTATE_90_CLOCKWISE)
        return replace(self, camera=self.camera.turned(), empty=empty)

    def to_bytes(self) -> bytes:
        """The contents of a table file."""
        stored = _Stored(
            FORMAT,
            VERSION,
            self.method,
            self.error_mm,
            self.print_scale,
            self.camera,
            self.field_mm.tolist(),
            {marker: corners.tolist() for marker, corners in self.marker_corners_mm.items()},
            None if self.empty is None else cv2.imencode(".jpg", self.empty, JPEG)[1].tobytes(),
            self.flaws,
            self.photo_scale,
        )
        return msgspec.json.encode(stored) + b"\n"

    def save(self, path: Path | str) -> None:
        """Write the file, so that a crash leaves the old one or the new one."""
        path = Path(path)
        draft = path.parent / f".{uuid.uuid4().hex}.part"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(self.to_bytes())
                file.flush()
                os.fsync(file.fileno())
            for wait_s in HELD_WAITS_S:
                with suppress(PermissionError):
                    draft.replace(path)
                    return
                time.sleep(wait_s)
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise CalibrationError(
                f"Cannot write {path}: {error.strerror}. Close any program that has it open, or choose another folder."
            ) from error

    @staticmethod
    def load(path: Path | str) -> "Table":
        """Read a table file."""
        cure = "Make one with `companion calibrate table`."
        try:
            with Path(path).open("rb") as file:
                data = file.read(LARGEST_FILE_BYTES)
        except OSError as error:
            raise CalibrationError(f"Cannot read the table file {path}: {error.strerror}. {cure}") from error
        try:
            text = data.decode(json.detect_encoding(data))
            if msgspec.json.decode(text, type=_Header).version > VERSION:
                raise CalibrationError(f"{path} was made by a newer Indignity Companion. Update this one to use it.")
            return msgspec.json.decode(text, type=_Stored).table()
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise CalibrationError(f"{path} is not a table file, or is damaged. {cure}") from error


def is_on_its_side(size_px: tuple[int, int], other_px: tuple[int, int]) -> bool:
    """Whether one picture has the shape of the other turned a quarter."""
    return _is_same_shape(size_px[::-1], other_px) and not _is_same_shape(size_px, other_px)


def _is_same_shape(size_px: tuple[int, int], other_px: tuple[int, int]) -> bool:
    return abs(other_px[0] * size_px[1] / (other_px[1] * size_px[0]) - 1) <= SHAPE_SLACK


class _Header(msgspec.Struct):
    format: Literal["indignity-table"]
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Stored(msgspec.Struct):
    format: str
    version: int
    method: Method
    error_mm: Annotated[float, msgspec.Meta(ge=0)]
    print_scale: Annotated[float, msgspec.Meta(gt=0)]
    camera: Camera
    field_mm: Annotated[list[tuple[float, float]], msgspec.Meta(min_length=3)]
    marker_corners_mm: dict[int, Annotated[list[tuple[float, float]], msgspec.Meta(min_length=4, max_length=4)]]
    empty_jpeg: bytes | None = None
    flaws: tuple[str, ...] = ()
    photo_scale: Annotated[int, msgspec.Meta(ge=1)] = 1

    def table(self) -> Table:
        if min(*self.camera.size_px, self.camera.focal_px, self.camera.aspect, self.camera.position_mm[2]) <= 0:
            raise ValueError("no such camera")
        empty = None
        if self.empty_jpeg:
            empty = cv2.imdecode(np.frombuffer(self.empty_jpeg, np.uint8), cv2.IMREAD_COLOR)
            if empty is None or size_of(empty) != self.camera.size_px:
                raise ValueError("the empty table's picture is damaged")
        markers = {marker: np.array(corners) for marker, corners in self.marker_corners_mm.items()}
        extras = self.method, self.print_scale, self.flaws, self.photo_scale
        return Table(self.camera, self.error_mm, np.array(self.field_mm), markers, empty, *extras)
