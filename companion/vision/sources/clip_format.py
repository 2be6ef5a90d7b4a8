"""What a clip says of how it should be shown, which OpenCV neither obeys nor tells."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pymediainfo import MediaInfo

from companion.vision.sources.clip_colours import MATRICES

HEADER_BYTES = 1024  # Every kind of clip has a zero within this many, and no text has.
WIDEST_PIXEL = 3.0  # Anamorphic film squeezes by two. A stated shape beyond this, either way, is damage.


@dataclass(frozen=True)
class ClipFormat:
    matrix: str = ""  # "BT.709" or "BT.2020". A clip that names neither is taken for BT.601, as FFmpeg writes it.
    transfer: str = ""  # "PQ" for HDR10, "HLG" for the HDR that an ordinary screen can show.
    pixel_aspect: float = 1.0  # A pixel's width over its height.

    @classmethod
    def of(cls, path: Path) -> Self:
        """Give it only a clip that plays: MediaInfo fetches any address that a file refers to."""
        with path.open("rb") as file:
            if b"\0" not in file.read(HEADER_BYTES):  # A playlist, which may go on from a clip to a URL.
                return cls()
            file.seek(0)
            tracks = MediaInfo.parse(file, parse_speed=0).video_tracks
        if not tracks:
            return cls()
        video = tracks[0]
        aspect = float(video.pixel_aspect_ratio or 1)
        transfers = f"{video.transfer_characteristics} {video.transfer_characteristics_original}"
        transfer = next((name for name in ("HLG", "PQ") if name in transfers), "")
        matrices = f"{video.matrix_coefficients} {video.matrix_coefficients_original}"
        matrix = next((name for name in MATRICES if name in matrices), "BT.2020" if transfer else "")
        return cls(matrix, transfer, aspect if 1 / WIDEST_PIXEL <= aspect <= WIDEST_PIXEL else 1.0)
