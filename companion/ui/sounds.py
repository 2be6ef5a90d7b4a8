"""A few plucked notes for each thing worth hearing."""

import io
import math
import struct
import tempfile
import wave
from functools import cache
from pathlib import Path
from typing import Any, Literal

Cue = Literal["good", "bad", "turn", "hit", "win", "card"]

RATE_HZ = 22_050
LOUDNESS = 0.35
# The gap between notes in seconds, how quickly each dies away, and the notes in semitones above concert A.
_TUNES: dict[Cue, tuple[float, float, tuple[int, ...]]] = {
    "good": (0.07, 18, (7, 14)),
    "bad": (0.16, 8, (-10, -16)),
    "turn": (0.11, 9, (3, 7, 10)),
    "hit": (0.02, 26, (-14, -21, -8)),
    "card": (0.05, 22, (15, 19, 22)),
    "win": (0.13, 6, (3, 3, 7, 10, 7, 15)),
}


def samples(cue: Cue) -> list[float]:
    """The sound, from -1 to 1."""
    gap_s, decay, notes = _TUNES[cue]
    ring, gap = round(RATE_HZ * 4 / decay), round(RATE_HZ * gap_s)
    mix = [0.0] * (gap * (len(notes) - 1) + ring)
    for number, note in enumerate(notes):
        step = math.tau * 440 * 2 ** (note / 12) / RATE_HZ
        for at in range(ring):
            swell = min(1, at / 60, (ring - at) / 200) * math.exp(-decay * at / RATE_HZ)  # No click at either end.
            mix[number * gap + at] += swell * (math.sin(step * at) + 0.3 * math.sin(3 * step * at))
    peak = max(map(abs, mix))
    return [LOUDNESS * value / peak for value in mix]


@cache
def wav(cue: Cue) -> bytes:
    """The sound as a WAV file."""
    contents, values = io.BytesIO(), samples(cue)
    with wave.open(contents, "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(values)}h", *(round(value * 32767) for value in values)))
    return contents.getvalue()


@cache
def _sound(cue: Cue) -> Any:
    """None on a machine that cannot play it."""
    from kivy.core.audio import SoundLoader

    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"{cue}.wav"
            path.write_bytes(wav(cue))
            return SoundLoader.load(str(path))
    except OSError:
        return None


def sound(cue: Cue) -> None:
    loaded = _sound(cue)
    if loaded is not None:
        loaded.stop()
        loaded.play()
