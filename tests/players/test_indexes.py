"""Compiled, no index is checked. NONE as an index reads what lies before a list, which differs from run to run."""

import ctypes
from functools import cache

import numpy as np
import pytest

from simlab.battle import memory
from simlab.battle.job import map_job
from simlab.battle.replay import events
from simlab.games import find_variant
from simlab.players import PLAYERS
from simlab.questions.costs.choosing import Battles
from simlab.questions.costs.forces import Draw, draw_up

pytestmark = pytest.mark.slow
BATTLES = 3


@cache
def checked_list(kind, size):
    def checked(method):
        def use(self, index, *value):
            assert not isinstance(index, int) or index >= 0, f"index {index} in a list of {kind}"
            return method(self, index, *value)

        return use

    methods = {name: checked(getattr(ctypes.Array, name)) for name in ("__getitem__", "__setitem__")}
    return type("Checked", (memory.structure_of(kind) * max(size, 1),), methods)


@pytest.fixture(autouse=True)
def _checking(monkeypatch):
    monkeypatch.setattr(memory, "_list_type", checked_list)


def play(variant, mix, red, blue, mission, players, seed):
    scenario = mix.stages["mixed", mission][seed % 4].scenario(red, blue, dict.fromkeys(red + blue, 1))
    return events(map_job(scenario, variant, [PLAYERS[one] for one in players]), seed, 0, compiled=False)


def test_a_carrier_that_turns_back_for_a_passenger_has_no_area_to_leave_from():
    variant = find_variant("panzerblitz")
    red, blue = (
        tuple(variant.roster().force(one))
        for one in ("8x 45 mm anti-tank gun, 5x German Halftrack", "4x 82 mm mortar, Panzer IV")
    )
    mix = Battles(map="generated", size=6).mix([variant], red + blue)
    played = [play(variant, mix, red, blue, "breakthrough", ["standard"] * 2, seed) for seed in range(4)]
    assert any(one["action"] == "load" and one["turn"] > 0 for happened in played for one in happened)


@pytest.mark.parametrize("game", ["panzerblitz", "panzer44", "desert-war", "panzer-tactics"])
def test_no_index_is_below_zero_whatever_the_forces(game):
    variant, rng = find_variant(game), np.random.default_rng(1)
    units = variant.roster().units
    mix = Battles(map="generated", size=6).mix([variant], units)
    recruiter = mix.recruiter(variant, units)
    for seed in range(BATTLES):
        draw = Draw(*(recruiter.force(int(leader), rng) for leader in rng.integers(len(units), size=2)), 0)
        forces = [tuple(np.repeat(units, side)) for side in draw_up(draw, np.ones(len(units)), mix.size, mix.most)]
        players = ("standard", "basic" if seed == 0 else "standard")
        assert play(variant, mix, *forces, mix.axes["mission"][seed % 3], players, seed)[-1]["action"] == "end"
