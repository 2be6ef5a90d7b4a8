"""What the voice says."""

import re

import pytest

from companion.play import intents
from companion.rules import Figure, Game, Player, Setup, queries
from companion.rules.commands import Activate, Assign, Attack, Concede, End, Melee, Throw, Undo
from companion.voice.names import aloud
from companion.voice.script import MOST_WORDS, PHRASES, Line, Rank, Script, within_limit

FIGHT = """
figure t red tiger at 0 0 radius 30
figure c blue crane at 200 0 radius 30
figure f blue frog at 0 150 radius 12
figure far blue frog at 600 0 radius 12"""


def listen(table, paper=True):
    """A function that gives what has been said since it was last called."""
    script, said = Script(table.session.game_id), []
    table.session.do(intents.Equip(camera=paper, die=False))
    table.session.listen(lambda update: said.extend(line.text for line in script.lines(update)))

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
    [("f", True, "oss"), ("c", True, "Crumple one of red's tiger's legs."), ("f", False, " It is ")],
)
def test_a_blow_comes_with_its_order_if_there_is_paper(start, target, paper, words):
    table = start(FIGHT)
    heard = listen(table, paper)
    table.session.play(Attack(("t",), target))
    assert (
        words in (said := heard()) and said.startswith("Red's tiger ") and ("oss" in said or "Crumple" in said) == paper
    )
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
    assert heard().lower() in {phrase.format(by="red's r", target="blue's b") for phrase in PHRASES["miss"]}
    session.play(Melee("r", "b", 6))
    assert "Red wins" in heard()


def test_a_miss_that_draws_retaliation_is_told_as_both(start):
    lines = "figure t red tiger at 0 0 radius 30\nfigure c blue crane at 62 0 radius 30"
    table = start(lines, "dizzy-indignity", app_rolls=False)
    table.session.do(intents.Deal({"t": 2, "c": 4}))
    heard = listen(table)
    table.session.play(Activate("t"), Attack(("t",), "c", roll=1))
    assert re.search("misses|only air|dodges", said := heard()) and "tiger's legs" in said


def test_it_never_says_more_than_the_limit_and_keeps_the_call():
    call, chatter = Line("too far " * 10, Rank.CALL), Line("crumple it " * 3, Rank.ORDER)
    assert [line.rank for line in within_limit([chatter, call, Line("Red.", Rank.TURN)])] == [Rank.CALL, Rank.TURN]
    assert len(within_limit([Line("name " * 99)])[0].text.split()) == MOST_WORDS


def test_on_the_screen_it_tells_of_the_retaliation_and_gives_the_result_once(start):
    table = start(FIGHT)
    heard = listen(table, paper=False)
    table.session.play(Attack(("t",), "c"))
    assert "is hit back" in heard()
    table.session.play(Concede("blue"))
    assert heard().count("Red wins") == 1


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


POND_LIFE = """
figure t red tiger at 0 0 radius 30 name Stripes
figure u red tiger at 0 400 radius 30
figure f blue frog at 100 0 radius 12
figure g blue frog at 100 400 radius 12
figure c blue giant_crab at 900 0 radius 30
figure d blue giant_crab at 900 400 radius 30"""


def test_it_names_the_attacker_gives_a_new_lead_once_and_marks_the_last_frog(start):
    table = start(POND_LIFE)
    heard = listen(table)
    table.session.play(Attack(("t",), "f"))
    first = heard()
    assert re.fullmatch(r"Stripes \w+ blue's frog( over)?\. [^.]*oss.*! Red takes the lead\.", first)
    table.session.play(Attack(("u",), "g"))
    second = heard()
    assert second.endswith("! That was blue's last frog!") and first.split()[1] not in second


def test_the_score_is_given_when_the_lead_turns(start):
    table = start(FIGHT + "\nfigure h red frog at 600 60 radius 12")
    heard = listen(table)
    table.session.play(Attack(("t",), "f"))
    assert heard().endswith("Red takes the lead, 6 to 5.")


def test_gentle_wounds_crumple_and_toss_nothing(start):
    table = start(f"option wounds gentle{FIGHT}")
    heard = listen(table)
    table.session.play(Attack(("t",), "c"))
    assert "Lift it off the table." in (said := heard()) and "paper clip on red's tiger" in said
    assert not re.search("crumple|toss", said, re.IGNORECASE)


def test_it_gives_the_family_rules_the_pond_the_last_round_and_a_medal(start):
    table = start(f"option mission pond\noption rounds 2{FIGHT}")
    opening = [line.text for line in Script().opening(table.session.snapshot)]
    assert opening[:2] == ["Hold the pond.", "2 rounds."]
    heard = listen(table)
    table.session.play(End(), End())
    assert "Red holds the pond! 2 more times to win. This is the last round!" in heard()
    table.session.play(End(), End())
    assert "Red wins" in (said := heard()) and said.endswith("A medal for blue, for giving it a go!")


def test_a_hurt_king_is_warned_once(start):
    kings = "figure t red tiger at 0 0 radius 30 king\nfigure c blue giant_crab at 100 0 radius 30 king"
    table = start(f"option mission king\n{kings}")
    heard = listen(table)
    for command in (Attack(("t",), "c"), End(), End()):
        table.session.play(command)
    assert heard().count("Look out, blue: your king is hurt!") == 1


@pytest.mark.parametrize("name", ["🐸", "小明", "Алёша", "?", "=1+1", "sdfghjkl"])
def test_a_name_that_cannot_be_said_gives_way_to_the_colour(name):
    players = (Player(name, 80, colour="#2e9a4a"), Player("Zoë 🐯", 90))
    figures = (Figure("t", name, "tiger", (0, 0), name="Тигр"), Figure("f", "Zoë 🐯", "frog", (300, 0)))
    state = Game(Setup("indignity", players, figures, anywhere=True)).state
    said = aloud(f"{name}, did Тигр hit Zoë 🐯's frog? Over to you, {name}.", state)
    assert said == "Green, did green's tiger hit Zoë's frog? Over to you, green."
