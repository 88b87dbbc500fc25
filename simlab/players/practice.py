"""Practising a scenario: finding the weights that suit one side of it, by playing it many times.

Each round tries pairs of opposite changes to all the weights at once, on the same dice, and moves the weights the way
that did better. That is an evolution strategy with mirrored sampling (Salimans and others, 2017). All effort is counted
in games, so the same seed gives the same weights on any number of threads or machines.
"""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from numpy.typing import NDArray

from simlab.battle.job import map_job
from simlab.battle.session import Player
from simlab.battle.tally import SURVIVORS, common_size
from simlab.battle.terms import BLUE, DRAW, RED
from simlab.core.executors import Task
from simlab.core.rules import Job, Tally
from simlab.core.sampling import Sampler
from simlab.model.variant import Variant
from simlab.players.judgement.weights import Weights
from simlab.players.standard import Standard
from simlab.scenario.parts import MapScenario

PURPOSE = 0x70726163
"""Keeps the dice of practice apart from all others that follow from a seed."""
ROUNDS = 6
GAMES_A_TRY = 2
SPREAD = 0.6
"""The usual size of a change that is tried, as the logarithm of a factor."""
STRIDE = 0.27
"""How far a weight moves in a round, likewise, for each standard error of evidence."""
DOUBT = 0.6
"""The standard errors of evidence that are put down to luck."""
FURTHEST = 3.0
MARGIN = 2.0
"""What the widest possible lead in victory points adds to a win."""

Changes = NDArray[np.float64]


def changed(weights: Weights, changes: Changes) -> Weights:
    """The weights times the exponential of the changes, to four figures, so that machines agree on them."""
    return Weights(*(float(f"{one:.4g}") for one in np.array(astuple(weights)) * np.exp(changes)))


def merit(job: Job, tally: Tally, side: int) -> float:
    """A side's score, with something for its margin, which shows the way when it wins or loses nearly every game."""
    setup, games = job.setup, tally[: DRAW + 1].sum()
    if setup.scenario.scores:
        lead = tally[setup.sections.lead]
        span = sum(most - least for least, most in setup.score_limits)
    else:
        left = np.split(tally[SURVIVORS : common_size(*setup.fighters)], [setup.fighters[RED] + 1])
        lead, span = (
            left[RED] @ np.arange(len(left[RED])) - left[BLUE] @ np.arange(len(left[BLUE])),
            sum(setup.fighters),
        )
    margin = lead / max(span, 1) * (1 if side == RED else -1)
    return float((tally[side] + tally[DRAW] / 2 + MARGIN * margin) / games)


def step_from(tries: Changes, gains: Changes) -> Changes:
    """The change that the tries point to, where each did better than its opposite by its gain."""
    evidence = gains @ tries / (SPREAD * np.sqrt(gains @ gains) + 1e-12)
    return np.asarray(STRIDE * np.sign(evidence) * np.minimum(np.maximum(np.abs(evidence) - DOUBT, 0), 3.5))


def train(
    scenario: MapScenario, variant: Variant, sampler: Sampler, games: int, opponents: Sequence[Player | None]
) -> list[Weights]:
    """Each side's weights after `games` games in all.

    Args:
        scenario: One that has been checked against the game.
        variant: The rules in force.
        sampler: Its executor plays the games, on dice that follow from its seed but are not its own.
        games: The effort.
        opponents: For each side, whom it practises against, or None if it does not practise. If both sides do, half
            of each one's games are against the other, as far as that has got.
    """
    sampler, start = sampler.fresh(PURPOSE), Weights()
    sides = [side for side in (RED, BLUE) if opponents[side]]
    pairs, learnt = games // (2 * GAMES_A_TRY * ROUNDS * len(sides)), np.zeros((2, len(astuple(start))))
    chance = np.random.Generator(np.random.PCG64(sampler.seed))
    for number in range(ROUNDS if pairs else 0):
        tries = SPREAD * (2.0 * chance.integers(2, size=(2, pairs, learnt.shape[1])) - 1)
        tasks = []
        for side in sides:
            rival = Standard(changed(start, learnt[1 - side])) if len(sides) == 2 else opponents[side]
            for pair, change in enumerate(tries[side]):
                first, other = (number * pairs + pair) * GAMES_A_TRY, rival if pair % 2 else opponents[side]
                assert other
                for sign in (1, -1):
                    player = Standard(changed(start, learnt[side] + sign * change))
                    job = map_job(scenario, variant, (player, other) if side == RED else (other, player))
                    tasks.append((side, Task(job, sampler.seed, first, first + GAMES_A_TRY)))
        tallies = sampler.run([task for _, task in tasks])
        merits = [merit(task.job, tally, side) for (side, task), tally in zip(tasks, tallies, strict=True)]
        for side, results in zip(sides, np.reshape(merits, (len(sides), pairs, 2)), strict=True):
            step = step_from(tries[side], results[:, 0] - results[:, 1])
            learnt[side] = np.clip(learnt[side] + step, -FURTHEST, FURTHEST)
    return [changed(start, one) for one in learnt]
