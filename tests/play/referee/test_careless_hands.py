"""Whatever hands and taps do, the referee neither crashes nor loses step with the table."""

import random

import pytest

from companion.play import intents
from companion.rules.commands import End, Redo, Undo
from companion.rules.common.choices import choices

ARMIES = """
figure f1 red frog at -200 0 radius 12
figure f2 red frog at -200 60 radius 12
figure t1 red tiger at -150 -120 radius 40
figure c1 red flapping_crane at -150 170 radius 40
figure f3 blue frog at 100 0 radius 12
figure c2 blue crane at 60 120 radius 40
figure g1 blue giant_crab at 80 -140 radius 70
"""
SQUAD = "\n".join(f"figure s{n} {('red', 'blue')[n % 2]} at {n * 60} {n % 2 * 70} radius 12" for n in range(6))
GAMES = {
    "indignity": ("indignity", ARMIES),
    "one figure a turn": ("indignity", f"option turns figure\n{ARMIES}"),
    "throws": ("indignity", f"option throws on\n{ARMIES}"),
    "dizzy-indignity": ("dizzy-indignity", ARMIES),
    "skirmish": ("skirmish", SQUAD),
}


def fumble(table, chance):
    places = {}
    for name in chance.sample(sorted(table.lying), chance.choice((1, 1, 2, 3))):
        x, y = table.lying[name] or table[name].at
        step = chance.choice((10, 30, 60, 150, 300))
        places[name] = (x + chance.uniform(-step, step), y + chance.uniform(-step, step))
        places[name] = chance.choice((*[places[name]] * 6, table[name].at, None))
    table.hands(doubts=(tuple(places)[:2],) if len(places) > 1 and chance.random() < 0.3 else (), **places)


def tap(table, chance):
    session = table.session
    if session.snapshot.awaited:
        session.do(intents.Roll(chance.randint(1, 6)))
    elif session.question and chance.random() < 0.7:
        session.do(intents.Answer(session.question.text, chance.randrange(len(session.question.answers))))
    elif session.snapshot.calls and chance.random() < 0.5:
        session.do(intents.Allow(chance.choice(session.snapshot.calls).figure))
    elif session.state.phase == "assign":
        while session.state.phase == "assign":
            session.play(chance.choice(choices(session.state)))
    else:
        session.play(chance.choice((End(), End(), Undo(), Redo())))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", GAMES)
def test_accepting_the_table_always_brings_the_game_into_step(start, name, seed):
    game, lines = GAMES[name]
    table, chance = start(lines, game, app_rolls=bool(seed % 2)).hands(), random.Random(seed)
    for _ in range(60):
        (fumble if chance.random() < 0.6 else tap)(table, chance)
    table.session.do(intents.WhoRolls(True))
    table.session.do(intents.AcceptTable())
    assert table.calls == []
    assert [ghost for ghost in table.session.snapshot.ghosts if ghost.seen_at] == []
