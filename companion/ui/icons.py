"""Line icons, written on a square of side 100 with y upward, and tinted when drawn."""

from functools import cache

from companion.kit.art.shapes import WHITE, Drawing, Shape, arc, finished, mirrored, points

PEN = 11.0


def _pen(*strokes: str) -> Drawing:
    return tuple(Shape(points(stroke), None, WHITE, PEN) for stroke in strokes)


def _curve(x: float, y: float, radius: float, start_deg: float = 0, end_deg: float = 360) -> Drawing:
    return (Shape(arc(x, y, radius, radius, start_deg, end_deg), None, WHITE, PEN),)


def _blot(text: str) -> Drawing:
    return (Shape(points(text), WHITE, WHITE, 3),)


def _dots(text: str, radius: float = 8) -> Drawing:
    return tuple(Shape(arc(x, y, radius, radius, 0, 360), WHITE, None) for x, y in points(text))


_BOX = _pen("14,14 86,14 86,86 14,86 14,14")
_UNDO = _pen("34,84 14,64 34,44", "14,64 60,64", "60,14 36,14") + _curve(60, 39, 25, -90, 90)
_CLOCKWISE = _curve(50, 48, 33, 40, 330) + _blot("90,54 62,62 85,86")
_SPEAKER = _blot("8,38 26,38 48,16 48,84 26,62 8,62")
_ICONS: dict[str, Drawing] = {
    "back": _pen("62,84 28,50 62,16"),
    "next": _pen("38,84 72,50 38,16"),
    "up": _pen("50,12 50,86", "22,58 50,86 78,58"),
    "close": _pen("22,22 78,78", "22,78 78,22"),
    "tick": _pen("14,50 40,24 86,78"),
    "plus": _pen("50,18 50,82", "18,50 82,50"),
    "minus": _pen("18,50 82,50"),
    "menu": _pen("16,76 84,76", "16,50 84,50", "16,24 84,24"),
    "undo": _UNDO,
    "redo": mirrored(_UNDO),
    "cw": _CLOCKWISE,
    "ccw": mirrored(_CLOCKWISE),
    "play": _blot("26,14 86,50 26,86"),
    "pause": _pen("34,18 34,82", "66,18 66,82"),
    "fit": _pen("14,38 14,14 38,14", "62,14 86,14 86,38", "86,62 86,86 62,86", "38,86 14,86 14,62"),
    "ruler": _pen("6,30 94,30 94,70 6,70 6,30", "28,70 28,54", "50,70 50,48", "72,70 72,54"),
    "lasso": (Shape(arc(52, 62, 38, 25, 0, 360), None, WHITE, PEN), *_pen("32,40 26,26 38,18 32,8")),
    "pencil": _pen("14,14 20,38 68,86 86,68 38,20 14,14", "56,74 74,56"),
    "sword": _pen("14,14 86,86", "20,48 48,20") + _blot("90,90 68,86 32,44 44,32 86,68"),
    "shield": _pen("50,90 84,78 80,38 50,8 20,38 16,78 50,90"),
    "target": _curve(50, 50, 36) + _dots("50,50", 13),
    "flag": _pen("22,8 22,90") + _blot("22,88 86,68 22,46"),
    "star": _blot("50,94 62,63 95,61 69,40 78,8 50,26 22,8 31,40 5,61 38,63"),
    "warning": _pen("50,90 92,14 8,14 50,90", "50,62 50,46") + _dots("50,29", 6),
    "question": _curve(50, 68, 21, -60, 180) + _pen("60,50 50,42 50,35") + _dots("50,13"),
    "clock": _curve(50, 50, 39) + _pen("50,72 50,48 68,38"),
    "book": _pen("50,76 8,84 8,24 50,14 92,24 92,84 50,76 50,14"),
    "sliders": _pen("10,76 90,76", "10,50 90,50", "10,24 90,24") + _dots("32,76 68,50 42,24", 12),
    "camera": _pen("8,18 92,18 92,72 70,72 62,86 38,86 30,72 8,72 8,18") + _curve(50, 46, 14),
    "tablet": _pen("20,6 80,6 80,94 20,94 20,6") + _dots("50,22", 6),
    "print": _pen("26,30 8,30 8,66 92,66 92,30 74,30", "28,66 28,90 72,90 72,66", "28,44 72,44 72,10 28,10 28,44"),
    "bulb": _curve(50, 62, 28, -50, 230) + _pen("32,41 38,28 62,28 68,41", "41,11 59,11"),
    "die": _BOX + _dots("34,34 50,50 66,66", 7),
    "hand": _pen("34,46 34,88 50,88 50,58 82,52 78,12 38,12 14,40 22,50 34,40"),
    "person": _curve(50, 70, 18) + _curve(50, 8, 32, 0, 180),
    "robot": _pen("14,12 86,12 86,70 14,70 14,12", "50,70 50,88", "38,29 62,29") + _dots("35,50 65,50 50,90", 7),
    "home": _pen("8,52 50,90 92,52", "22,60 22,12 78,12 78,60"),
    "folder": _pen("8,18 92,18 92,68 50,68 40,82 8,82 8,18"),
    "file": _pen("22,8 78,8 78,68 56,92 22,92 22,8", "54,90 54,66 76,66"),
    "save": _pen("50,90 50,36", "28,56 50,34 72,56", "12,32 12,12 88,12 88,32"),
    "bin": _pen("12,76 88,76", "24,76 30,10 70,10 76,76", "38,78 40,90 60,90 62,78"),
    "search": _curve(42, 58, 28) + _pen("63,37 88,12"),
    "keyboard": _pen("5,22 95,22 95,78 5,78 5,22", "32,39 68,39") + _dots("24,60 41,60 59,60 76,60", 6),
    "erase": _pen("6,50 32,80 92,80 92,20 32,20 6,50", "48,38 72,62", "48,62 72,38"),
    "sound": _SPEAKER + _curve(50, 50, 18, -45, 45) + _curve(50, 50, 39, -45, 45),
    "mute": _SPEAKER + _pen("64,36 92,64", "64,64 92,36"),
    "bolt": _blot("62,96 20,44 46,44 36,4 80,58 54,58"),
    "sleep": _pen("12,56 50,56 12,12 50,12", "60,88 88,88 60,56 88,56"),
}


@cache
def icon(name: str) -> Drawing:
    return finished(_ICONS[name])
