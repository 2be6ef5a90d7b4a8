"""Made-up creatures and their prices."""

from itertools import product

import pytest
from msgspec.structs import replace

from companion.rules import built_in, read_content
from companion.rules.errors import RulesError
from companion.rules.setups import MAKER_RANGES, is_far_too_cheap, made_up, suggested_cost, write_creature


def test_no_step_up_makes_a_creature_cheaper():
    choices = [MAKER_RANGES["move"], MAKER_RANGES["toughness"], MAKER_RANGES["bite"], (0, 1), (0, 1)]
    costs = {numbers: made_up("dragon", *numbers).cost for numbers in product(*choices)}
    assert set(costs.values()) <= set(MAKER_RANGES["cost"])
    for (numbers, cost), n in product(costs.items(), range(len(choices))):
        assert costs.get((*numbers[:n], numbers[n] + 1, *numbers[n + 1 :]), cost) >= cost


def test_a_typed_creature_is_priced_as_the_nearest_of_the_makers():
    assert made_up("dragon", 100, 4, 50).cost == made_up("dragon", 6, 4, 5).cost > made_up("dragon", 0, 4, 0).cost >= 1
    assert made_up("dragon", 2.4, 20, 2).cost == 2 * made_up("dragon", 2, 10, 2).cost


def test_the_built_in_kinds_are_priced_as_the_docs_say_and_none_is_far_too_cheap():
    kinds = built_in().creatures.values()
    assert [suggested_cost(kind) for kind in kinds] == [1, 5, 6, 7, 8]
    assert not any(map(is_far_too_cheap, kinds))
    assert is_far_too_cheap(replace(made_up("dragon", 4, 8, 3), cost=5))


def test_a_made_up_creature_reads_back_whatever_it_is_called():
    for name in ("Zoë's  dragon 🐉", 'big "cost" #1', "move"):
        creature = made_up(name, 3, 5, 2, flies=True)
        assert (
            read_content(write_creature(creature).encode(), "mine.txt", built_in()).creatures[creature.kind] == creature
        )


def test_a_creature_may_be_typed_in_the_screens_words():
    def read(line):
        return read_content(f"creature Frost Bite {line} cost 9 move 2".encode(), "mine.txt", built_in()).creatures

    assert read("toughness 4, bite 2, energy 5, hits back") == read("falls_at 4 inflicts 2 endurance 5 retaliates")
    with pytest.raises(RulesError, match="same thing"):
        read("toughness 4 bite 2 inflicts 3")
