"""Dizzy Dancing by touch."""

from companion.ui.table.marks import Tag
from companion.ui.table.places import square_centre
from tests.ui.games import DANCE, begin, fresh, written


def test_tiles_go_down_in_turns_and_stay_secret(ui):
    session = begin(ui, fresh("dizzy", placed=False))
    ui.check("laying")
    ui.tap("Tango Mango")
    ui.tap("West")
    ui.tap_table(square_centre("b3"))
    (tile,) = (each for each in session.state.figures.values() if each.square)
    assert (tile.kind, tile.square, tile.facing, tile.face_down) == ("Tango Mango", "b3", "west", True)
    assert not ui.sees("Tango Mango")
    ui.tap("Place the rest for us")
    assert session.state.phase == "act"


def test_only_legal_moves_are_offered(ui):
    session = begin(ui, written(DANCE))
    ui.tap_figure("Spinner")
    assert "Left, then step" in ui.buttons() and "Step" not in ui.buttons()
    ui.check("dancer")
    ui.tap("Turn left")
    assert session.state.figures["Spinner"].facing == "west"
    assert "Turn left" not in ui.buttons()


def test_tapping_a_square_steps_on_to_it(ui):
    session = begin(ui, written(DANCE))
    ui.tap_figure("Walker")
    ui.tap_table(square_centre("a2"))
    ui.tap("Step, then right")
    walker = session.state.figures["Walker"]
    assert (walker.square, walker.facing) == ("a2", "east")


def test_a_throw_is_previewed_and_then_played_out_hit_by_hit(ui):
    session = begin(ui, written(DANCE))
    ui.tap_figure("Spinner")
    ui.tap_figure("Victim")
    ui.tap("More squares")
    ui.tap("More squares")
    assert [mark.text for mark in ui.table.marks if isinstance(mark, Tag)] == ["-4", "-3, faints"]
    ui.check("throw")
    motion = ui.app.screen.motion
    beats, play = [], motion.play
    motion.play = lambda queued: (beats.append(queued[:1]), play(queued))
    ui.tap("Throw!")
    assert session.state.figures["Bystander"].state == "fainted"
    ui.wait_for(lambda: motion.beat is None)
    shown = [beat for queued in beats for beat in queued]
    assert [beat.paths["Victim"][-1] for beat in shown] == [square_centre(square) for square in ("c3", "c2", "c1")]
    assert [beat.state.figures["Victim"].endurance for beat in shown] == [8, 6, 5]
    assert ui.table.state is session.state
    ui.tap_figure("Victim")
    assert session.state.to_act == "Bo"


def test_a_tiles_endurance_facing_and_square_can_be_put_right(ui):
    session = begin(ui, written(DANCE))
    ui.tap_figure("Walker")
    ui.tap("Put it right")
    ui.tap("Less energy")
    ui.tap("South")
    ui.tap("It is somewhere else")
    ui.tap_table(square_centre("c4"))
    walker = session.state.figures["Walker"]
    assert (walker.endurance, walker.facing, walker.square) == (9, "south", "c4")
