"""Point costs on maps, in a game where each unit is a plain one with a single rating changed."""

import numpy as np
import pandas as pd
import pytest

import simlab
from simlab.core.sampling import Sampler
from simlab.games import find_variant
from simlab.hexmap.draft import plain_map
from simlab.questions.costs.arena import Arena
from simlab.questions.costs.check import mean_and_ends
from simlab.questions.costs.choosing import Battles
from simlab.questions.costs.directions import hurts
from simlab.scenario.missions import Stage
from tests.battle.tabletop import hexes_of

pytestmark = pytest.mark.slow

GAME = """
format = 2
title = "Planted"
ratings = ["attack", "defence", "range", "movement", "fumble"]
roster = '''
name,     attack, defence, range, movement, fumble, cost
Plain,    2,      2,       2,     2,        1,      10
Twin,     2,      2,       2,     2,        1,      10
Fast,     2,      2,       2,     7,        1,      10
Long,     2,      2,       7,     2,        1,      10
Tough,    2,      7,       2,     2,        1,      10
Strong,   7,      2,       2,     2,        1,      10
Clumsy,   2,      2,       2,     2,        8,      10
'''

[roll]
expression = "1d(@target.defence*4*@attacker.fumble)cs<=(@attacker.attack)"
totals = { "0" = "-", "1" = "killed" }

[results]
killed = { target = { eliminated = true } }
"""
SMALL = {"size": 5, "player": "standard", "round_robin": "none", "best_list": False}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("costs") / "planted.toml"
    path.write_text(GAME, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def priced(game):
    return simlab.costs(game, map="generated", size=6, match_ups=100, check=10, round_robin="none")


@pytest.mark.parametrize("better", ["Fast", "Long", "Tough", "Strong"])
def test_much_more_of_a_rating_costs_clearly_more(priced, better):
    costs = priced.frame.set_index("unit")
    assert costs["low"][better] > max(costs["high"]["Plain"], costs["high"]["Twin"])


def test_twins_cost_the_same(priced):
    costs = priced.frame.set_index("unit")
    assert costs["low"]["Plain"] < costs["high"]["Twin"] and costs["low"]["Twin"] < costs["high"]["Plain"]
    assert costs["fair"]["Plain"] == pytest.approx(costs["fair"]["Twin"], rel=0.15)


def test_speed_is_worth_most_in_a_breakthrough(priced):
    fast = priced.frames["depends"].query("unit == 'Fast' and factor == 'mission'").set_index("level")
    assert fast["change"].idxmax() == "breakthrough"
    assert {"ground", "mission", "player"} == set(priced.frames["depends"]["factor"])


def test_fair_costs_mend_the_broken_list_and_even_up_unseen_forces(priced):
    lists = priced.frames["best_lists"].set_index("prices")
    assert (lists["points"] <= lists["limit"]).all()
    assert lists["low"]["listed"] > 0.7 and lists["score"]["fair"] < lists["low"]["listed"]
    assert priced.frames["check"].set_index("prices")["imbalance"]["ratio"] < 0.7
    assert all(figure.axes for figure in priced.plots().values())


def test_battles_show_which_rating_hurts(game):
    variant = find_variant(game)
    units = variant.roster().units
    arena = Arena(Battles(map="generated", size=5).mix([variant], units), Sampler(1))
    assert [hurts(arena, variant, units, rating) for rating in ("fumble", "attack")] == [True, False]


def test_ones_own_maps_give_one_answer_on_any_threads(game, write):
    maps = [write(name, hexes_of(columns, 8)).name for name, columns in (("short.csv", 10), ("long.csv", 14))]
    asked = SMALL | {"map": maps, "units": "Plain, Strong", "match_ups": 30}
    one, three = (simlab.costs(game, threads=threads, **asked) for threads in (1, 3))
    pd.testing.assert_frame_equal(one.frame, three.frame, check_exact=True)
    assert "on short.csv and long.csv" in str(one)
    write("tiny.csv", hexes_of(5, 4))
    with pytest.raises(simlab.SimlabError, match=r"tiny\.csv is too small"):
        simlab.costs(game, map="tiny.csv")


def test_a_truck_gets_a_price_below_that_of_what_it_carries():
    costs = simlab.costs(
        "panzerblitz", map="generated", units="SMG company, T-34c, Soviet Truck", match_ups=80, **SMALL
    )
    infantry, tank, truck = costs.frame["fair"]
    assert 0 <= truck < costs.frame["high"][2] < infantry < tank
    assert costs.plot().axes


def test_guns_do_better_with_free_trucks():
    variant = find_variant("panzerblitz")
    units = variant.roster().force("75 mm anti-tank gun, Soviet Truck, T-34c")
    arena = Arena(Battles(map="generated", size=6).mix([variant], units), Sampler(1))
    prices, settings = np.array([10.0, 1.0, 35.0]), [*range(9)] * 8
    walking, riding = (
        arena.play(variant, units, prices, np.array([[own, [0, 0, 2]]] * 72), settings, "standard", 0, graded=True)
        for own in ([6, 0, 0], [6, 6, 0])
    )
    assert mean_and_ends(riding - walking, least=-1)[1] > 0


def test_a_twin_is_priced_as_its_twin_and_breaks_even_one_for_one(game):
    price = simlab.price(game, "Twin", map="generated", against="Plain", size=5, player="standard", match_ups=100).frame
    assert price["low"][0] < 10 < price["high"][0] < 14
    even = simlab.breakeven(game, red="Twin", blue="4x Plain", map="generated", trials=144).frame
    assert even["units"][0] == pytest.approx(4, abs=0.5)


def test_a_whole_force_is_worth_the_same_however_many_it_has():
    scenario = Stage(plain_map(12, 8), "meeting").scenario("aab", "c", {"a": 1, "b": 3, "c": 9})
    assert [score.each for score in scenario.scores[:2]] == [(("a", 20), ("b", 60)), (("c", 100),)]
