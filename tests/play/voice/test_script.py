"""What the voice says."""

import pytest

from companion.play import intents
from companion.play.voice.script import MOST_WORDS, PHRASES, Line, Rank, Script, within_limit
from companion.rules import queries
from companion.rules.commands import Activate, Assign, Attack, Concede, End, Melee, Throw, Undo

FIGHT = """
figure t red tiger at 0 0 radius 30
figure c blue crane at 200 0 radius 30
figure f blue frog at 0 150 radius 12
figure far blue frog at 600 0 radius 12"""


def listen(table, paper=True):
    """A function that gives what has been said since it was last called."""
    script, said = Script(table.session.game_id), []
    table.session.listen(lambda update: said.extend(line.text for line in script.lines(update, paper)))

    def heard():
        text = " ".join(said)
        said.clear()
        return text

    return heard


def test_a_plain_move_passes_in_silence_and_a_new_turn_does_not(start):
    table = start(FIGHT).hands()
    heard = listen(table)
    table.hands(t=(-100, -60))
    assert heard() == ""
    turns = []
    for _ in range(4):
        table.session.play(End())
        turns.append(heard())
    assert ["blue" in turn.lower() for turn in turns] == [True, False, True, False]
    assert len({turn.lower().replace("blue", "red") for turn in turns}) == 4


@pytest.mark.parametrize(
    ("target", "paper", "words"),
    [("f", True, "Toss blue's frog!"), ("c", True, "Crumple one of red's tiger's legs."), ("f", False, "is slain")],
)
def test_a_blow_comes_with_its_order_if_there_is_paper(start, target, paper, words):
    table = start(FIGHT)
    heard = listen(table, paper)
    table.session.play(Attack(("t",), target))
    assert words in (said := heard()) and ("Toss" in said or "Crumple" in said) == paper
    table.session.play(Undo())
    assert heard() == "Taken back."


def test_a_call_is_in_fingers_and_its_end_is_marked(start):
    table = start(FIGHT).hands()
    heard = listen(table)
    table.hands(t=(-200, 0))
    assert "That is half a finger too far for red's tiger." in (said := heard()) and " mm" not in said
    table.hands(t=(0, 0))
    assert heard() in PHRASES["cleared"]


def test_a_question_is_asked_once(start):
    table = start(FIGHT).hands()
    heard = listen(table)
    table.hands(far=None)
    assert table.session.question.text[1:] in heard()
    table.hands()
    assert heard() == ""


def test_with_dice_it_says_who_is_next_with_how_many_actions_and_keeps_secret_dice(start):
    table = start("figure r red at 0 0 radius 12\nfigure b blue at 26 0 radius 12", "skirmish", app_rolls=False)
    heard, session = listen(table), table.session
    for face in (3, 5):
        session.do(intents.Roll(face))
    session.play(Assign("r", 3))
    assert "3" not in heard()
    session.play(Assign("b", 5))
    assert heard().endswith(": 3 actions.")
    session.play(Activate("r"), Melee("r", "b", 1))
    assert heard() in PHRASES["miss"]
    session.play(Melee("r", "b", 6))
    assert "Red wins" in heard()


def test_a_miss_that_draws_retaliation_is_told_as_both(start):
    lines = "figure t red tiger at 0 0 radius 30\nfigure c blue crane at 62 0 radius 30"
    table = start(lines, "dizzy-indignity", app_rolls=False)
    table.session.do(intents.Deal({"t": 2, "c": 4}))
    heard = listen(table)
    table.session.play(Activate("t"), Attack(("t",), "c", roll=1))
    assert (said := heard()).startswith(PHRASES["miss"]) and "tiger's legs" in said


def test_it_never_says_more_than_the_limit_and_keeps_the_call():
    call, chatter = Line("too far " * 10, Rank.CALL), Line("crumple it " * 3, Rank.ORDER)
    assert [line.rank for line in within_limit([chatter, call, Line("Red.", Rank.TURN)])] == [Rank.CALL, Rank.TURN]
    assert len(within_limit([Line("name " * 99)])[0].text.split()) == MOST_WORDS


def test_on_the_screen_it_tells_of_the_retaliation_and_gives_the_result_once(start):
    table = start("figure t red tiger at 0 0 radius 30\nfigure c blue crane at 200 0 radius 30")
    heard = listen(table, paper=False)
    table.session.play(Attack(("t",), "c"))
    said = heard()
    assert "is hit back" in said and "crane is slain" in said and said.count("Red wins") == 1


def test_a_throw_on_the_screen_asks_nothing_of_hands(start):
    tile = "facing north range 4 endurance 10 catch front caught back"
    table = start(f"tile A red at b2 {tile}\ntile B blue at b3 {tile}", "dizzy")
    heard = listen(table, paper=False)
    table.session.play(next(each for each in queries.choices(table.session.state) if isinstance(each, Throw)))
    assert "B lands on" in (said := heard()) and "Put" not in said


def test_the_computer_is_not_told_to_give_out_its_dice(start):
    armies = "player Pip autoplay easy\nfigure r red at 0 0\nfigure b blue at 90 0\nfigure p Pip at 0 90"
    table = start(armies, "skirmish", app_rolls=False)
    heard = listen(table)
    for _ in range(2):
        table.session.do(intents.Roll(3))
    table.session.play(Assign("r", 3), Assign("b", 3))
    assert (table.session.state.phase, table.to_act) == ("assign", "Pip") and "Pip" not in heard()


def test_a_call_that_opens_a_turn_is_the_last_thing_said(start):
    table = start(FIGHT).hands().hands(t=(-100, -60))
    heard = listen(table)
    table.hands(far=(600, 320))
    assert table.to_act == "blue" and heard().endswith("Put it back, or allow it.")
    table.session.play(Concede("blue"))
    assert not heard().startswith(PHRASES["cleared"])
