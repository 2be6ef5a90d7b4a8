"""A picture of the screen that knows when each of its tiles last changed, so that only changes are sent."""

import io
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image

TILE_PX = 32  # A multiple of JPEG's blocks, so that a patch leaves no seam.
JPEG_QUALITY = 85
DENSE_PIXELS = 2_500_000  # On a tablet with more, colour at half resolution cannot be seen, and is a third quicker.


Pixels = NDArray[np.uint32]  # Rows from the top. Each pixel's bytes are red, green, blue and one unused.


@dataclass(frozen=True, eq=False)
class ScreenImage:
    """Immutable, so that it can be encoded on one thread while the next is drawn on another.

    A draft is a quick picture at a fraction of the size. It is compared with the draft before it, which may be out of
    date, so it may miss a change. The sharp picture that follows is exact, and replaces all that drafts have covered.
    """

    size_px: tuple[int, int]
    version: int
    changed_in: NDArray[np.int64]  # For each tile, the version that last changed it.
    shrink: int  # 1 for a sharp picture.
    drawings: Mapping[int, Pixels]  # The latest at each `shrink`.

    @staticmethod
    def blank(size_px: tuple[int, int], version: int) -> "ScreenImage":
        """A picture with no past: everybody is sent all of the next one."""
        return ScreenImage(size_px, version, np.zeros([-(-side // TILE_PX) for side in size_px[::-1]], np.int64), 1, {})

    @property
    def pixels(self) -> Pixels:
        return self.drawings[self.shrink]

    def then(self, pixels: Pixels, shrink: int = 1) -> "ScreenImage":
        """The next picture, or this same one if there is nothing new to send."""
        changed, before = np.ones(self.changed_in.shape, np.bool_), self.drawings.get(shrink)
        if before is not None:
            tile_px = TILE_PX // shrink
            starts = np.arange(0, pixels.shape[1], tile_px)
            for row in range(len(changed)):
                band = slice(row * tile_px, (row + 1) * tile_px)
                changed[row] = np.logical_or.reduceat((pixels[band] != before[band]).any(axis=0), starts)
        if not changed.any() and shrink >= self.shrink:
            return self
        changed_in = np.where(changed, self.version + 1, self.changed_in)
        return ScreenImage(self.size_px, self.version + 1, changed_in, shrink, {**self.drawings, shrink: pixels})

    def encode(self, since: int, sharp_since: int) -> bytes:
        """What a page lacks, given the last version that it drew and the last that was sharp.

        That is a JSON header's length, the header, and a JPEG for each patch.
        """
        known = sharp_since if self.shrink == 1 else since
        stale = self.changed_in > (known if known <= self.version else 0)
        places, jpegs, tile_px = [], [], TILE_PX // self.shrink
        subsampling = "4:2:0" if self.pixels.size > DENSE_PIXELS else "4:4:4"
        for top, bottom in _runs(stale.any(axis=1)):
            for left, right in _runs(stale[top:bottom].any(axis=0)):
                patch = self.pixels[top * tile_px : bottom * tile_px, left * tile_px : right * tile_px]
                jpegs.append(_jpeg(patch, subsampling))
                places.append({"x": left * TILE_PX, "y": top * TILE_PX, "bytes": len(jpegs[-1])})
        header = msgspec.json.encode(
            {"version": self.version, "size": self.size_px, "shrink": self.shrink, "patches": places}
        )
        return b"".join([struct.pack(">I", len(header)), header, *jpegs])


def _runs(flags: Any) -> Iterator[tuple[int, int]]:
    """The start and the end of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _jpeg(pixels: Pixels, subsampling: str) -> bytes:
    file, size = io.BytesIO(), (pixels.shape[1], pixels.shape[0])
    image = Image.frombuffer("RGBX", size, np.ascontiguousarray(pixels), "raw", "RGBX", 0, 1)
    image.save(file, "JPEG", quality=JPEG_QUALITY, subsampling=subsampling)
    return file.getvalue()
