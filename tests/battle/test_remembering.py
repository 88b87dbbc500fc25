"""What is kept from one battle to the next, for speed, must change no count."""

import ctypes
from collections import Counter

import numpy as np

from simlab.battle import job, memory, tables
from simlab.battle.battle import Recall, Remembered
from simlab.battle.odds import recall
from simlab.core.executors import Task, run_task
from simlab.games import find_variant
from simlab.players import goals
from tests.battle.tabletop import job_of

FORCES = {"0102": "T-34c, Rifle company"}, {"0911": "Panther, Wespe"}


def test_a_list_is_blank_on_pages_that_another_has_used():
    size = memory.MIDDLING
    used = memory.blank(memory.Byte, size)
    used[:], address = [7] * size, ctypes.addressof(used)
    del used
    again, beside = (memory.blank(memory.Byte, size) for _ in range(2))
    assert ctypes.addressof(again) == address != ctypes.addressof(beside)
    assert not any(again)


def test_a_view_keeps_its_pages_from_being_used_again():
    view = memory.blank(memory.Byte, 4, memory.blank(memory.Byte, memory.MIDDLING))
    view[0] = 7
    memory.blank(memory.Byte, memory.MIDDLING)
    assert view[0] == 7


def test_players_read_nothing_that_an_earlier_battle_left(monkeypatch):
    def tally(left):
        def scratch(kind, size):
            made = memory.scratch(kind, size)
            ctypes.memset(made, left, ctypes.sizeof(made))
            return made

        monkeypatch.setattr(goals, "scratch", scratch)
        battle = job_of(find_variant("panzerblitz"), *FORCES, players=("standard", "basic"), turns=6)
        return run_task(Task(battle, 1, 0, 10))

    monkeypatch.setattr(job, "_idle_sessions", lambda layout, players: [])
    assert np.array_equal(tally(0), tally(0x7F))


def test_answers_outlast_the_growth_of_their_table():
    layout, asked = job_of(find_variant("panzerblitz"), *FORCES).setup.layout, Counter()

    def answer(question, first, second, third):
        asked[first] += 1
        return 3 * first + second

    battle = layout.open(tables.Memory(memory.blank(Remembered, 1 << 12), memory.record(Recall(15, 0))))
    battle.connect(answer, [], [])
    for _ in range(2):
        assert [recall(battle, 1, number, 2, 0) for number in range(1000)] == list(range(2, 3000, 3))
    assert battle.recall.mask == 4095
    assert asked.total() < 1100  # starting afresh at each growth would ask 6 + 22 + 86 + 342 again
