"""WLED and other strips that take Adalight frames."""

from hardware.driver import FRAME_EVERY_S, Driver, Health, Input, Painter, Status
from hardware.pixels import MAX_LEDS, Frame, padded

RESET_S = 2.0  # Opening the port resets the controller, and bytes sent to its bootloader can hold it there.
REPEAT_EVERY_S = 0.5  # WLED returns to its own effect after 2.5 s without a frame.
BITS_A_BYTE = 12  # Ten on the wire, and some slack so that frames never queue up.
ASK_EVERY_S, MOST_ASKS = 1.0, 5  # Asking WLED its version proves the port and the speed. Other strips ignore it.
_GREETING, _VERSION, _WLED = b"Ada", b"v", b"WLED"

# If a frame's header is lost, WLED takes its other bytes for commands, and these eight change its speed for good.
_SPEED_COMMANDS = bytes(range(0xB0, 0xB8))
_SAFE_LEVELS = bytes.maketrans(_SPEED_COMMANDS, b"\xaf" * 4 + b"\xb8" * 4)

_UNANSWERED = Status(
    Health.READY, "Sending lights, but the device has not answered. If the strip stays dark, check the port and speed."
)


def encode(frame: Frame) -> bytes:
    """One frame: `Ada`, the count less one in two bytes, their check byte, then red, green and blue for each LED."""
    return _header(len(frame)) + b"".join(map(bytes, frame)).translate(_SAFE_LEVELS)


def _header(length: int) -> bytes:
    high, low = divmod(length - 1, 256)
    return _GREETING + bytes([high, low, high ^ low ^ 0x55])


def _for_wled(frame: Frame) -> Frame:
    """WLED halves each level unless told not to, which would put out the faintest. It ignores LEDs past its last."""
    frame = tuple((2 * r, 2 * g, 2 * b) if max(r, g, b) == 1 else (r, g, b) for r, g, b in frame)
    while set(_header(len(frame))) & set(_SPEED_COMMANDS):
        frame = padded(frame, len(frame) + 1)
    return frame


class Adalight(Driver):
    """Writes whole frames, when the picture changes and often enough to keep it up."""

    def __init__(self, baud: int) -> None:
        self._baud = baud
        self._heard = b""
        self._shown: Frame = ()
        self._free_s = 0.0
        self._repeat_s = 0.0
        self._answered: bytes | None = None  # The greeting, or WLED's name.
        self._ask_s: list[float] | None = None  # When to ask for the version. None before the first frame.

    def opened(self, now_s: float) -> None:
        super().opened(now_s)
        self._heard = b""
        self._free_s = now_s + RESET_S
        self._repeat_s = now_s
        self._answered = self._ask_s = None

    def receive(self, data: bytes, now_s: float) -> list[Input]:
        self._heard = self._heard[-len(_WLED) :] + data
        if _WLED in self._heard:
            self._answered, self._ask_s = _WLED, []
        elif _GREETING in self._heard and not self._answered:
            self._answered = _GREETING
            if self.status.health is Health.STARTING:
                self._free_s = now_s
        return []

    def transmit(self, paint: Painter, now_s: float) -> bytes:
        if now_s < self._free_s:
            return b""
        if self._ask_s is None:
            self._ask_s = [now_s + ASK_EVERY_S * ask for ask in range(MOST_ASKS, 0, -1)]
        if self._answered:
            self.status = Status(Health.READY, f"Connected: {'WLED ' * (self._answered == _WLED)}lights.")
        else:
            self.status = Status(Health.READY, "Sending lights.") if self._ask_s else _UNANSWERED
        if self._ask_s and now_s >= self._ask_s[-1]:
            self._ask_s.pop()
            return _VERSION
        frame = paint(MAX_LEDS)
        if frame == self._shown and now_s < self._repeat_s:
            self._free_s = now_s + FRAME_EVERY_S
            return b""
        # When the length setting shrinks, the LEDs left over are put out once.
        whole = padded(frame, max(len(frame), len(self._shown)))
        data = encode(_for_wled(whole) if self._answered == _WLED else whole)
        self._shown = frame
        self._free_s = now_s + max(FRAME_EVERY_S, len(data) * BITS_A_BYTE / self._baud)
        self._repeat_s = now_s + REPEAT_EVERY_S
        return data

    def farewell(self) -> bytes:
        return encode(padded((), len(self._shown))) if self.status.health is Health.READY else b""
