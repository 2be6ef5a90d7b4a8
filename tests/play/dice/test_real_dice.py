"""What dice on the table mean to the game, seen by a perfect camera."""

import pytest

from companion.play import intents
from companion.play.dice.dealing import needing_dice
from companion.play.dice.places import LyingDie
from companion.rules import Figure, Game, Player, Refusal, Setup, name_of, queries
from companion.rules.commands import Activate, Dice, End, Melee, Move, Redo, Undo
from companion.rules.events import Attacked
from tests.play.helpers import show_card

ARMIES = """
option damage two
figure r1 red at 0 0 radius 12
figure r2 red at 0 200 radius 12
figure b1 blue at 26 0 radius 12
figure b2 blue at 400 200 radius 12
"""
FACES = {"r1": 3, "r2": 5, "b1": 2, "b2": 6}
OPEN = (200, -150)


class Dicing:
    """Dice by name, lying on a table."""

    def __init__(self, table):
        self.table, self.session, self.dice = table.hands(), table.session, {}
        self.put()

    def put(self, **dice):
        """Each as (place, value), or None to pick it up."""
        self.dice |= dice
        self.session.do(
            intents.SeeDice(tuple(LyingDie(*die) for die in self.dice.values() if die), source=intents.CAMERA)
        )
        return self

    def beside(self, name, way):
        x, y = self.table.lying[name]
        ahead = 1 if self.table[name].player == "red" else -1
        return (x - 30 * ahead, y) if way == "behind" else (x + 24 * ahead, y + 26 * ahead)

    def behind(self, **faces):
        return self.put(**{name: (self.beside(name, "behind"), face) for name, face in faces.items()})

    def to_front(self, *names):
        return self.put(**{name: (self.beside(name, "front"), self.dice[name][1]) for name in names})

    def deal(self, **faces):
        self.behind(**faces).session.do(intents.Deal(self.laid))
        return self

    @property
    def laid(self):
        return self.session.snapshot.laid_dice

    @property
    def rolls(self):
        return [e.roll for action in self.session.game.standing for e in action.events if isinstance(e, Attacked)]

    def logged(self):
        return [
            (step.source, step.dice_from)
            for step in self.table.journal.record(self.session.game_id).steps
            if step.dice_from
        ]


@pytest.fixture
def dicing(start):
    return Dicing(start(ARMIES, "skirmish", app_rolls=False))


@pytest.fixture
def dealt(dicing):
    return dicing.deal(**FACES)


def test_a_die_behind_a_figure_is_its_die_and_nothing_is_played_unconfirmed(dicing):
    assert dicing.behind(r1=3, b1=None).put(spare=(OPEN, 1)).laid == {"r1": 3, "b1": None}
    assert dicing.behind(**FACES).laid == FACES
    assert dicing.session.state.phase == "roll"


def test_a_die_between_two_friends_goes_to_the_one_it_is_behind(start):
    lines = "figure rear red at 0 0 radius 12\nfigure van red at 62 0 radius 12\nfigure b blue at 400 0 radius 12"
    assert Dicing(start(lines, "skirmish", app_rolls=False)).behind(van=4).laid == {"van": 4}


@pytest.mark.parametrize("assignment", ["secret", "alternate"])
def test_the_log_says_which_dice_the_camera_read(start, assignment):
    dicing = Dicing(start(f"option assignment {assignment}{ARMIES}", "skirmish", app_rolls=False))
    dicing.behind(**FACES | {"b2": None}).session.do(intents.Deal(FACES))
    assert queries.queue(dicing.session.state) == ("r1", "b1", "r2", "b2")
    assert dicing.logged() == [("camera", "camera"), ("camera", "camera, typed")]


def test_dice_moved_to_the_front_end_goes_and_are_not_dealt_again(dealt):
    dealt.table.hands(r1=(-25, 0))
    assert (dealt.behind(r1=3).session.state.active, dealt.rolls) == ("r1", [])
    assert queries.queue(dealt.to_front("r1").session.state) == ("b1", "r2", "b2")
    assert queries.queue(dealt.to_front("r2", "b1").session.state) == ("b2",)
    dealt.session.play(Activate("b2"), End(), source="card")
    assert (dealt.session.state.round, dealt.laid, dealt.put().laid) == (2, {}, {})
    assert dealt.put(b2=None).behind(b2=6).laid == {"b2": 6}


def test_a_die_that_tips_over_on_its_way_to_the_front_ends_the_go_and_is_no_roll(dealt):
    dealt.to_front("r1").to_front("b1").put(r2=(dealt.beside("r2", "front"), 1))
    assert (queries.queue(dealt.session.state), dealt.rolls, dealt.table["r2"].die) == (("b2",), [], 5)


def test_a_figure_s_own_die_that_shows_another_face_beside_an_enemy_was_rolled(dealt):
    assert dealt.put(r1=(dealt.beside("r1", "front"), 6)).rolls == [6]


def test_a_die_moved_to_the_front_out_of_turn_ends_nothing(dealt):
    assert queries.queue(dealt.to_front("b2").session.state) == ("r1", "b1", "r2", "b2")
    assert "not its turn" in dealt.table.news[-1].notice


def test_a_figure_that_backs_past_its_die_has_not_finished(dealt):
    dealt.table.hands(r1=(-50, 10))
    assert dealt.put().session.state.active == "r1"


def test_a_die_rolled_in_the_open_is_the_roll_that_is_awaited(dealt):
    dealt.put(spare=((300, -150), 2))
    dealt.session.play(Undo())  # That one was taken for a blow.
    dealt.session.play(Melee("r1", "b1"))
    assert dealt.put(spare=None).put(spare=((300, -150), 2)).rolls == []  # An arm passed over it.
    assert dealt.put(spare=((315, -140), 2)).rolls == []  # A sleeve may have pushed it.
    assert dealt.session.question.text == "Was that 2 the roll?"
    assert dealt.put(spare=(OPEN, None)).rolls == [] and "cannot read" in dealt.table.news[-1].notice
    assert dealt.put(spare=((100, -150), 1), other=((150, -90), 4)).rolls == []
    assert (dealt.put(spare=((250, -90), 5)).rolls, dealt.table["b1"].damage) == ([5], 1)
    assert dealt.logged()[-1][1] == "camera" and dealt.session.snapshot.awaited is dealt.session.question is None


def test_a_roll_that_can_be_only_one_blow_needs_no_tap_and_can_be_undone(dealt):
    assert (dealt.put(spare=(OPEN, 6)).rolls, dealt.table["b1"].damage) == ([6], 1)
    dealt.session.play(Undo())
    assert (dealt.put().rolls, dealt.table["b1"].damage) == ([], 0)


def test_a_die_that_may_only_have_been_set_aside_is_asked_about(dealt):
    assert dealt.put(spare=(OPEN, 6)).put(spare=((0, -150), 6)).rolls == [6]
    dealt.table.answer("Yes")
    assert (dealt.rolls, dealt.table["b1"].state) == ([6, 6], "slain")


def test_a_roll_that_lands_by_a_figure_is_not_its_own_die(dealt):
    dealt.table.hands(r1=(26, 26))
    dealt.put(spare=((62, 40), FACES["r1"]))
    assert (dealt.rolls, dealt.session.state.active) == ([3], "r1")


def test_a_roll_that_nobody_could_have_made_is_not_played_and_not_passed_over_in_silence(dealt):
    assert dealt.to_front("r1", "b1").to_front("r2").put(spare=(OPEN, 6)).rolls == []
    assert "I saw a 6 rolled, and no attack for it" in dealt.table.news[-1].notice


def test_dizzy_indignity_is_dealt_and_rolled_for_in_the_same_way(start):
    lines = "option dice on\nfigure tiger red tiger at -100 0 radius 20\nfigure crab blue giant_crab at 40 0 radius 20"
    dicing = Dicing(start(lines, app_rolls=False)).deal(tiger=4, crab=4)
    dicing.table.hands(tiger=(0, 0))
    assert dicing.session.snapshot.awaited
    assert dicing.put(spare=(OPEN, 1)).put(spare=((0, -150), 4)).rolls == [1, 4]


def test_a_misread_roll_or_die_is_corrected(dealt):
    dealt.put(spare=(OPEN, 1))
    assert (dealt.session.do(intents.CorrectRoll(6)), dealt.rolls, dealt.table["b1"].damage) == (None, [6], 1)
    assert (dealt.session.do(intents.CorrectDie("r1", 4)), dealt.session.state.actions_left) == (None, 3)
    before = dealt.session.state
    assert isinstance(dealt.session.do(intents.CorrectDie("r1", 6)), Refusal)  # Then r2 would have gone first.
    assert dealt.session.state == before


def test_a_spent_go_ends_by_itself_and_one_undo_takes_back_its_last_action(start):
    session = start(ARMIES, "skirmish", app_rolls=False).session
    session.do(intents.Deal(dict.fromkeys(needing_dice(session.state), 1)))
    session.play(Activate("r2"), Move("r2", (20, 200)))
    ended = session.state
    assert (ended.to_act, ended.active) == ("blue", None)
    session.play(Undo())
    assert (session.state.active, session.state.actions_left) == ("r2", 1)
    session.play(Redo())
    assert session.state == ended and not session.snapshot.can_redo


def test_an_incomplete_deal_plays_nothing(dicing):
    dicing.session.do(intents.Deal({"r1": 3, "r2": 4}))
    assert not any(isinstance(action.command, Dice) for action in dicing.session.game.standing)


def test_fighters_of_one_name_are_told_apart_by_number():
    kinds = ("Captain", "Deckhand", "Deckhand")
    figures = [
        Figure(f"{p}{n}", p, kind, at=(200 * (p == "Bo"), 50 * n)) for p in ("Al", "Bo") for n, kind in enumerate(kinds)
    ]
    state = Game(Setup("skirmish", (Player("Al"), Player("Bo")), tuple(figures), anywhere=True)).state
    assert [name_of(state, f"Bo{n}") for n in range(3)] == ["Bo's Captain", "Bo's Deckhand 2", "Bo's Deckhand 3"]


def test_a_yes_card_confirms_the_dice_once_all_are_read(dicing):
    for faces, card in (({"r1": 3}, "yes"), (FACES | {"b2": None}, "yes"), (FACES, "no")):
        show_card(dicing.behind(**faces).session, card)
        assert dicing.session.state.phase == "roll" and dicing.table.news[-1].notice != "Nothing was asked."
    show_card(dicing.session, "yes")
    assert {name: dicing.table[name].die for name in FACES} == FACES


def fight(start, lines, **faces):
    return Dicing(start(lines, "skirmish", app_rolls=False)).deal(**faces)


REAR = "figure r9 red at -300 300 radius 12\nfigure b9 blue at 300 300 radius 12\n"


@pytest.mark.parametrize("gap_mm", [0, 6, 12, 19])
def test_touching_is_forgiving_by_camera(start, gap_mm):
    lines = f"{REAR}figure r1 red at 0 0 radius 12\nfigure b1 blue at {24 + gap_mm} 0 radius 12"
    dicing = fight(start, lines, r1=2, b1=3, r9=6, b9=6).put(spare=(OPEN, 6))
    assert (dicing.rolls, dicing.table["b1"].state) == ([6], "slain")


def test_fighters_that_meet_head_on_keep_their_own_dice(start):
    dicing = fight(
        start, f"{REAR}figure r1 red at -50 0 radius 12\nfigure b1 blue at 25 0 radius 12", r1=3, b1=3, r9=6, b9=6
    )
    dicing.table.hands(r1=(0, 0))
    dicing.put(spare=(OPEN, 1)).put(spare=None).put(r1=((12, 28), 3))  # There is no room straight ahead.
    assert (dicing.rolls, dicing.session.state.to_act) == ([1], "blue")
    dicing.put(spare=((100, -200), 2)).put(spare=None).put(b1=((14, -28), 3))
    assert (dicing.rolls, queries.queue(dicing.session.state), dicing.session.question) == ([1, 2], ("r9", "b9"), None)


@pytest.mark.parametrize("victim", ["b1", "b2"])
def test_one_against_two_is_asked_about_until_the_victim_is_taken_off(start, victim):
    lines = (
        f"{REAR}figure r1 red at 0 0 radius 12\nfigure b1 blue at 18 18 radius 12\nfigure b2 blue at 18 -18 radius 12"
    )
    dicing = fight(start, lines, r1=2, b1=3, b2=4, r9=6, b9=6).put(spare=(OPEN, 6))
    assert "attack" in dicing.session.question.text
    assert not any("off the table" in order.text for order in dicing.session.snapshot.orders)
    dicing.table.hands(**{victim: None})
    assert [name for name in ("b1", "b2") if dicing.table[name].state == "slain"] == [victim]
    assert (dicing.rolls, dicing.session.question) == ([6], None)


def test_two_against_one_strike_in_the_order_of_their_dice(start):
    lines = f"{REAR}figure r1 red at 0 18 radius 12\nfigure r2 red at 0 -18 radius 12\nfigure b1 blue at 18 0 radius 12"
    dicing = fight(start, lines, r1=2, r2=1, b1=1, r9=6, b9=6).put(spare=(OPEN, 2))
    assert (dicing.session.state.active, dicing.session.question) == ("r2", None)


def test_a_fighter_that_is_taken_off_beside_an_enemy_fell_to_a_roll_that_was_not_seen(start):
    dicing = fight(
        start, f"{REAR}figure r1 red at 0 0 radius 12\nfigure b1 blue at 25 0 radius 12", r1=2, b1=3, r9=6, b9=6
    )
    assert dicing.table.hands(b1=None)["b1"].state == "slain"
    assert "has fallen" in dicing.table.news[-1].notice


def test_a_die_laid_carelessly_goes_to_the_figure_that_lacks_one(dicing):
    assert dicing.behind(r1=3, r2=5, b1=2).put(b2=((400, 290), 6)).laid == FACES


def test_a_die_that_is_never_seen_does_not_stall_the_round_and_is_asked_about(dicing):
    dicing.behind(r1=3, r2=5, b1=2).table.hands(r1=(-10, -48))
    assert (dicing.session.state.active, dicing.table.calls) == ("r1", [])
    assert dicing.session.question.text == "Which number is the die of blue's b2?"
    dicing.table.answer("4")
    assert (dicing.table["b2"].die, dicing.session.question) == (4, None)


def test_a_figure_that_opens_the_round_keeps_the_die_that_it_leaves_behind(dicing):
    dicing.behind(r1=6, r2=5, b1=4, b2=6).table.hands(r2=(150, 260))
    assert (dicing.table["r2"].die, dicing.session.question) == (5, None)


def test_a_roll_starts_a_round_that_nobody_confirmed(dicing):
    dicing.behind(**FACES).put(roll=(OPEN, 5))
    assert (dicing.session.state.active, dicing.rolls) == ("r1", [5])


def test_a_die_rolled_for_the_last_figure_is_no_blow(dicing):
    dicing.behind(r1=3, r2=5, b1=2).put(b2=(OPEN, 6)).behind(b2=6)
    assert (dicing.session.state.phase, dicing.laid) == ("roll", FACES)


def test_a_die_moved_to_the_front_starts_a_round_that_lacks_a_die(dicing):
    x, y = dicing.table.lying["r2"]
    dicing.behind(r1=3, r2=1, b1=2).put(r2=((x + 30, y), 1))
    assert dicing.table["r2"].acted
    assert dicing.session.question.text == "Which number is the die of blue's b2?"


def test_dice_may_be_changed_over_until_play_begins(dicing):
    dicing.behind(**FACES).behind(r1=5, r2=3)
    assert (dicing.session.state.phase, dicing.laid) == ("roll", FACES | {"r1": 5, "r2": 3})


def test_a_turn_whose_end_was_missed_does_not_stall_the_round(dealt):
    dealt.put(r1=None).to_front("b1")
    assert queries.queue(dealt.session.state) == ("r2", "b2")


def test_laying_the_next_dice_ends_a_round_whose_last_turns_were_missed(dealt):
    dealt.to_front("r1", "b1").put(**dict.fromkeys(FACES)).behind(r1=1)
    assert (dealt.session.state.round, dealt.laid) == (2, {"r1": 1})
