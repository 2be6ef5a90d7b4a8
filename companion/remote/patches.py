"""A picture of the screen that knows when each of its tiles last changed, so that only changes are sent."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image

TILE_PX = 32  # A multiple of JPEG's blocks, so that a patch leaves no seam.
JPEG_QUALITY = 85
DENSE_PIXELS = 2_500_000  # On a tablet with more, colour at half resolution cannot be seen, and is a third quicker.


@dataclass(frozen=True, eq=False)
class Picture:
    """Immutable, so that it can be encoded on one thread while the next is drawn on another."""

    pixels: NDArray[np.uint32]  # Rows from the top. Each pixel's bytes are red, green, blue and one unused.
    version: int
    changed_in: NDArray[np.int64]  # For each tile, the version that last changed it.

    @staticmethod
    def whole(pixels: NDArray[np.uint32], version: int) -> "Picture":
        """A picture with no past: everybody is sent all of it."""
        return Picture(pixels, version, np.full([-(-side // TILE_PX) for side in pixels.shape], version))

    def then(self, pixels: NDArray[np.uint32]) -> "Picture":
        """The next picture, or this same one if nothing changed."""
        if pixels.shape != self.pixels.shape:
            return Picture.whole(pixels, self.version + 1)
        changed = np.zeros(self.changed_in.shape, np.bool_)
        starts = np.arange(0, pixels.shape[1], TILE_PX)
        for row in range(len(changed)):
            band = slice(row * TILE_PX, (row + 1) * TILE_PX)
            changed[row] = np.logical_or.reduceat((pixels[band] != self.pixels[band]).any(axis=0), starts)
        if not changed.any():
            return self
        return Picture(pixels, self.version + 1, np.where(changed, self.version + 1, self.changed_in))

    def encode(self, since: int) -> bytes:
        """What a page that has version `since` lacks: a JSON header's length, that header, and a JPEG a patch."""
        stale = self.changed_in > (since if since <= self.version else 0)
        places, jpegs = [], []
        subsampling = "4:2:0" if self.pixels.size > DENSE_PIXELS else "4:4:4"
        for top, bottom in _runs(stale.any(axis=1)):
            for left, right in _runs(stale[top:bottom].any(axis=0)):
                x, y = left * TILE_PX, top * TILE_PX
                jpegs.append(_jpeg(self.pixels[y : bottom * TILE_PX, x : right * TILE_PX], subsampling))
                places.append({"x": x, "y": y, "bytes": len(jpegs[-1])})
        height, width = self.pixels.shape
        header = msgspec.json.encode({"version": self.version, "width": width, "height": height, "patches": places})
        return b"".join([struct.pack(">I", len(header)), header, *jpegs])


def _runs(flags: Any) -> Iterator[tuple[int, int]]:
    """The start and the end of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _jpeg(pixels: NDArray[np.uint32], subsampling: str) -> bytes:
    file, size = io.BytesIO(), (pixels.shape[1], pixels.shape[0])
    image = Image.frombuffer("RGBX", size, np.ascontiguousarray(pixels), "raw", "RGBX", 0, 1)
    image.save(file, "JPEG", quality=JPEG_QUALITY, subsampling=subsampling)
    return file.getvalue()
