"""What a clip says of how it should be shown, which OpenCV neither obeys nor tells."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pymediainfo import MediaInfo

WIDEST_PIXEL = 3.0  # Anamorphic film squeezes by two. A stated shape beyond this, either way, is damage.


@dataclass(frozen=True)
class ClipFormat:
    codec: str = ""  # Empty if the file holds no video.
    transfer: str = ""  # "PQ" for HDR10, "HLG" for the HDR that an ordinary screen can show.
    pixel_aspect: float = 1.0  # A pixel's width over its height.

    @classmethod
    def of(cls, path: Path) -> Self:
        with path.open("rb") as file:  # Given a name, MediaInfo would follow a URL or a playlist's references.
            tracks = MediaInfo.parse(file, parse_speed=0).video_tracks
        if not tracks:
            return cls()
        video = tracks[0]
        aspect = float(video.pixel_aspect_ratio or 1)
        transfers = f"{video.transfer_characteristics} {video.transfer_characteristics_original}"
        transfer = next((name for name in ("HLG", "PQ") if name in transfers), "")
        return cls(video.format or "", transfer, aspect if 1 / WIDEST_PIXEL <= aspect <= WIDEST_PIXEL else 1.0)
