"""Reading and writing still pictures, phone photos among them."""

import math
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from companion.errors import CompanionError
from companion.userdata.files import write_atomically
from companion.vision.imaging.masks import Picture

FILM_DIAGONAL_MM = math.hypot(36, 24)  # EXIF states a lens as it would be on 35 mm film.
SMALLEST_SIDE_PX = 32  # Nothing can be found in less.
JPEG_QUALITY = 88
MOST_PIXELS = 20_000_000  # A larger photo is halved until it has fewer. More detail finds nothing more.

Image.MAX_IMAGE_PIXELS = 130_000_000  # Pillow refuses twice this. Phones take up to 200 megapixels.


class NotAPictureError(CompanionError):
    """The file is there, but is in no picture format."""


def check_file(path: Path) -> None:
    """Refuse a path that is missing, a folder, unreadable or empty."""
    try:
        if path.is_dir():
            raise CompanionError(f"{path} is a folder. Name a picture or a video inside it.")
        with path.open("rb") as file:
            empty = not file.read(1)
    except FileNotFoundError:
        raise CompanionError(f"There is no file {path}. Check its name and folder.") from None
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        raise CompanionError(f"Cannot read {path}: {why}. Copy it to a folder of your own.") from error
    if empty:
        raise CompanionError(f"{path} is empty. Save or copy it again.")


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    check_file(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd EXIF and of large photos, and reads both.
            with path.open("rb") as file:
                if file.read(8)[4:] == b"ftyp":  # As an iPhone's HEIC begins.
                    import pi_heif

                    pi_heif.register_heif_opener()
            with Image.open(path) as photo:
                yield photo
    except UnidentifiedImageError:
        raise NotAPictureError(f"{path} is not a picture. Give a JPEG, PNG or HEIC file.") from None
    except Image.DecompressionBombError:
        raise CompanionError(f"{path} has too many pixels. Save a smaller copy.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise CompanionError(f"{path} is damaged or cut short. Save or copy it again.") from error


def read_picture(path: Path | str) -> Picture:
    """The picture in a file, turned upright as its EXIF says, and reduced by its `photo_scale`."""
    with _opened(Path(path).expanduser()) as photo:
        photo = _reduced(photo)
        ImageOps.exif_transpose(photo, in_place=True)
        image: Picture
        if photo.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it.
            image = cv2.cvtColor((np.asarray(photo) >> 8).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        else:
            image = cv2.cvtColor(np.asarray(photo.convert("RGB")), cv2.COLOR_RGB2BGR)
    if min(image.shape[:2]) < SMALLEST_SIDE_PX:
        raise CompanionError(f"{path} is only {image.shape[1]} × {image.shape[0]} pixels. Give the full-size picture.")
    return image


def _scale(photo: Image.Image) -> int:
    return 1 << max(0, math.ceil(math.log(photo.width * photo.height / MOST_PIXELS, 4)))


def _reduced(photo: Image.Image) -> Image.Image:
    scale, width = _scale(photo), photo.width
    if scale == 1:
        return photo
    photo.draft(None, (width // scale, photo.height // scale))  # A JPEG is then never decoded at full size.
    if photo.mode in ("P", "1", "I;16"):  # Modes that Pillow cannot average.
        photo = photo.convert("I" if photo.mode == "I;16" else "RGB")
    return photo.reduce(round(scale * photo.width / width))


def photo_scale(path: Path | str) -> int:
    """How many times smaller than its file a photo is read. 1 for all but huge photos, and for any other SOURCE."""
    try:
        with _opened(Path(os.path.expanduser(path))) as photo:  # noqa: PTH111 (Path's own raises on an unknown user.)
            return _scale(photo)
    except CompanionError:
        return 1


def focal_px(path: Path | str) -> float | None:
    """The focal length in a photo's EXIF, in pixels as read. None if it states none, or `path` is no photo."""
    try:
        with _opened(Path(path).expanduser()) as photo:
            film_mm = photo.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
            diagonal_px = math.hypot(*photo.size) / _scale(photo)
    except CompanionError:
        return None
    return film_mm * diagonal_px / FILM_DIAGONAL_MM if isinstance(film_mm, int) and film_mm > 0 else None


def jpeg(image: Picture) -> bytes:
    """The picture as a JPEG file's bytes."""
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def write_picture(path: Path, image: Picture) -> None:
    """Save the picture as a JPEG or a PNG, whichever the name ends in."""
    ending = path.suffix.lower()
    if ending not in (".jpg", ".jpeg", ".png"):
        raise CompanionError(f"Cannot save a picture as {path}. End its name in .jpg or .png.")
    write_atomically(path, cv2.imencode(".png", image)[1].tobytes() if ending == ".png" else jpeg(image))
