"""The widgets, and the driver's own eye for flaws."""

import math

from companion.ui.screen import Screen
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.entry import Entry, NumberPad, ask_text
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text
from tests.ui.games import MELEE, begin, written
from tests.ui.helpers import Finger


def show(ui, make):
    class Bench(Screen):
        def build(self):
            return make()

    ui.app.open(Bench(ui.app))
    ui.settle()


def test_the_driver_sees_small_clipped_and_overlapping_things(ui):
    show(ui, lambda: Column(Row(Button("Tiny", width=30)), Row(Button("Wide", width=2000)), fill=True))
    assert any("Tiny" in flaw and "only" in flaw for flaw in ui.flaws())
    assert any("Wide" in flaw and "sticks out" in flaw for flaw in ui.flaws())
    show(ui, lambda: Column(Text("One"), Text("Two"), gap=-12, fill=True))
    assert ui.flaws() == ["Text 'One' overlaps Text 'Two'"]


def test_a_drag_scrolls_a_list_without_pressing_anything(ui):
    pressed = []
    show(ui, lambda: Scroll(*(Button(f"Row {n}", lambda n=n: pressed.append(n)) for n in range(40))))
    (scroll,) = ui.widgets(Scroll)
    Finger(300, 300, "scrollup").lift()
    assert scroll.offset == 60
    ui.drag((300, 100), (300, 500))
    assert scroll.offset > 400 and not pressed
    ui.tap("Row 39")
    assert pressed == [39]


def test_words_can_be_typed_without_a_keyboard(ui):
    typed = []
    ui.check("keys", lambda: ask_text("Name", "", typed.append))
    for key in ("Z", "o", "x", "Erase", "123 é", "ë", "Done"):
        ui.tap(key)
    assert typed == ["Zoë"]


def test_the_number_pad_takes_only_what_is_in_range(ui):
    numbers = []
    ui.check("pad", lambda: NumberPad("Finger", numbers.append, 30, 140, "mm", whole=False).open())
    ui.tap("8")
    assert "Done" not in ui.buttons()
    for key in ("2", ".", "5", "enter"):
        ui.press(key)
    assert numbers == [82.5]


def test_the_number_pad_takes_a_length_in_any_unit(ui):
    numbers = []
    for asked, unit, keys in (("mm", "cm", "8.5"), ("mm", "in", "3.25"), ("cm", "in", "40")):
        NumberPad("Length", numbers.append, 30, 140, asked, whole=False).open()
        ui.settle()
        for key in keys:
            ui.press(key)
        ui.tap(unit)
        ui.tap("Done")
    assert numbers == [85, 82.55, 101.6]


def test_tab_walks_through_lines_and_buttons_and_escape_goes_back(ui):
    typed, pressed = [], []
    show(ui, lambda: Column(Entry("", typed.append, "Name"), Button("Go", lambda: pressed.append(1)), fill=True))
    ui.press("tab")
    ui.type("Ada")
    for key in ("tab", "tab", "enter", "escape"):
        ui.press(key)
    assert (typed[-1], pressed) == ("Ada", [1])
    assert "New game" in ui.buttons()


def test_two_fingers_zoom_the_table(ui):
    session = begin(ui, written(MELEE))
    x, y = ui.table.where("tiger")
    one, other = Finger(x, y), Finger(x + 100, y)
    other.slide(x + 200, y)
    one.lift()
    other.lift()
    ui.settle()
    assert math.isclose(ui.table.zoom, 2, rel_tol=0.02) and math.dist(ui.table.where("tiger"), (x, y)) < 2
    assert not session.snapshot.can_undo
