"""The registry of games."""

import re
from typing import get_args

from msgspec.structs import replace

from companion.rules import RULESETS, Figure, Game, GameName, Player, Setup, queries
from companion.rules import commands as do
from companion.rules.setups import lay_out
from tests.conftest import ROOT


def test_every_game_has_a_ruleset():
    assert list(RULESETS) == list(get_args(GameName))


def test_a_new_ruleset_is_a_game_that_can_be_played(monkeypatch):
    monkeypatch.setitem(RULESETS, "duel", replace(RULESETS["skirmish"], name="duel", players=range(2, 3)))
    players = (Player("Ann"), Player("Bo"))
    game = Game(lay_out(Setup("duel", players, (Figure("a", "Ann"), Figure("b", "Bo")))))
    for command in (do.Dice("Ann", (2,)), do.Dice("Bo", (5,)), do.Assign("a", 2), do.Assign("b", 5), do.Activate("a")):
        game.play(command)
    assert queries.may_act(game.state, "a") and not queries.may_act(game.state, "b")
    assert any(isinstance(each, do.Move) for each in queries.choices(game.state))
    assert queries.strength(game.state, "Bo") == (1, 1, "fighters")


def test_no_source_file_tests_a_games_name():
    names = "|".join(RULESETS)
    test = re.compile(rf"""(==|!=|\bin \(|\bcase) *["']({names})["']""")
    files = [path for kind in ("py", "html") for path in (ROOT / "companion").rglob(f"*.{kind}")]
    assert [path.name for path in files if test.search(path.read_text(encoding="utf-8"))] == []
