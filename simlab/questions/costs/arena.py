"""Fighting many match-ups.

Each is fought twice, with the forces changing places, and each battle has dice of its own. A win scores 1 and a draw
a half.

On the strip a force's score is the mean of the two battles. Where many trials are asked for, they go where the result
is in doubt: a short pilot sizes each battle's run, and is then thrown away.

On a map a mission may favour one side so much that it always wins, which says nothing of the forces. So, as in a
tournament, the match goes to the force with more victory points from the two battles together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, sqrt
from typing import NamedTuple, TypedDict

import numpy as np
from scipy.special import expit

from simlab.battle.job import red_lead
from simlab.core.executors import Task
from simlab.core.generator import derive_seed
from simlab.core.rules import Job, Tally
from simlab.core.sampling import Sampler
from simlab.model.units import Unit
from simlab.model.variant import Variant
from simlab.questions.costs.entrants import Floats
from simlab.questions.costs.forces import Counts, Draw, draw_up
from simlab.questions.costs.mix import Battle, Mix, Stager

MOST_TRIALS = 2000
"""More would not help: the choice of match-ups matters far more than the dice."""
PILOT_SHARE, LEAST_PILOT = 8, 2
GRADE = 120
"""In a graded score, a lead of this many victory points counts as odds of e to 1."""
BATCH = 1024
"""Battles that are planned, and so held in memory, at once."""


class Fought(NamedTuple):
    """For each match-up, its forces, and the first one's score over both roles."""

    counts: Counts
    scores: Floats

    @classmethod
    def joined(cls, parts: Sequence["Fought"]) -> "Fought":
        return cls(np.concatenate([one.counts for one in parts]), np.concatenate([one.scores for one in parts]))


class Effort(TypedDict):
    """Each battle had up to `most_trials`, after a pilot of `pilot_trials` if that is not 0."""

    seed: int
    battles: int
    trials: int
    most_trials: int
    pilot_trials: int


def score(tally: Tally) -> float:
    red, blue, draw = tally[:3].tolist()
    return float((red + draw / 2) / (red + blue + draw))


@dataclass
class Arena:
    """Progress is counted in battles, each as its full trials, so that all of it can be foreseen."""

    mix: Mix
    sampler: Sampler
    foreign: Sequence[str] = ()
    battles: int = 0
    trials: int = 0
    stagers: dict[Variant, Stager] = field(default_factory=dict)
    _foreseen: int = 0

    @property
    def most_trials(self) -> int:
        return min(self.sampler.trials, MOST_TRIALS)

    @property
    def pilot_trials(self) -> int:
        piloted = self.most_trials >= PILOT_SHARE * LEAST_PILOT and not self.mix.ON_MAP
        return ceil(self.most_trials / PILOT_SHARE) if piloted else 0

    @property
    def stand_ins(self) -> set[str]:
        return {name for variant, stager in self.stagers.items() for name in stager.used & variant.stand_ins}

    def admit(self, variant: Variant, roster: Sequence[Unit] = ()) -> Stager:
        """Prepare for a variant's battles, in which all the units of `roster` will meet each other."""
        if variant not in self.stagers:
            self.stagers[variant] = self.mix.stager(variant, roster, self.foreign)
        return self.stagers[variant]

    def foresee(self, battles: int) -> None:
        self._foreseen += battles
        self.sampler.progress(0, battles * self.most_trials)

    def match(
        self,
        variant: Variant,
        units: Sequence[Unit],
        prices: Floats,
        draws: Sequence[Draw],
        style: str,
        dice: int,
        *,
        graded: bool = False,
    ) -> Fought:
        """Draw each match-up up at those prices, and `play` it."""
        counts = np.array([draw_up(draw, prices, self.mix.size, self.mix.most) for draw in draws])
        settings = [draw.setting for draw in draws]
        return Fought(counts, self.play(variant, units, prices, counts, settings, style, dice, graded=graded))

    def play(
        self,
        variant: Variant,
        units: Sequence[Unit],
        prices: Floats,
        counts: Counts,
        settings: Sequence[int],
        style: str,
        dice: int,
        *,
        graded: bool = False,
    ) -> Floats:
        """The first force's score, for each pair of forces in `counts` in its setting.

        If `graded`, a narrow win on a map counts for less than a wide one, so that a fit learns more from each.
        """
        every, worth, battles = self.mix.settings, dict(zip(units, prices.tolist(), strict=True)), []
        sites = np.random.Generator(np.random.PCG64([self.sampler.seed, dice, 1])).integers(1 << 20, size=len(counts))
        for both, setting, site in zip(counts, settings, sites.tolist(), strict=True):
            first, second = (sum(((units[kind],) * side[kind] for kind in side.nonzero()[0]), ()) for side in both)
            battles += [Battle(*sides, every[setting], worth, site) for sides in ((first, second), (second, first))]
        if not self.mix.ON_MAP:
            scores = self.fight(variant, battles, style, dice)
            return (scores[::2] + 1 - scores[1::2]) / 2
        leads = self.leads(variant, battles, style, dice)
        margins = leads[::2] - leads[1::2]
        return (expit(margins / GRADE) if graded else (1 + np.sign(margins)) / 2).mean(axis=1)  # type: ignore[no-any-return]

    def fight(self, variant: Variant, battles: Sequence[Battle], style: str, dice: int) -> Floats:
        """Red's scores. Calls with the same `dice` give the battles in the same places the same dice."""
        scores = list[float]()
        for start, jobs in self._batches(variant, battles, style):
            trials = [self.most_trials] * len(jobs)
            if self.pilot_trials:
                trials = list(map(self._needed, self._roll(jobs, [self.pilot_trials] * len(jobs), 2 * dice, start)))
            scores += map(score, self._roll(jobs, trials, 2 * dice + 1, start))
            self.sampler.progress(len(jobs) * self.most_trials, 0)
        return np.array(scores)

    def leads(self, variant: Variant, battles: Sequence[Battle], style: str, dice: int) -> Floats:
        """[battle, trial] Red's lead in victory points, on a map."""
        leads, trials = list[float](), self.most_trials
        for start, jobs in self._batches(variant, battles, style):
            each = [job for job in jobs for _ in range(trials)]
            for tally in self._roll(each, [1] * len(each), 2 * dice + 1, start * trials):
                leads.append(red_lead(tally))
                self.sampler.progress(1, 0)
        return np.reshape(leads, (len(battles), trials))

    def _batches(self, variant: Variant, battles: Sequence[Battle], style: str) -> Iterator[tuple[int, list[Job]]]:
        stager, size = self.admit(variant), BATCH if not self.mix.ON_MAP else ceil(BATCH / self.most_trials)
        self.foresee(max(0, self.battles + len(battles) - self._foreseen))
        for start in range(0, len(battles), size):
            yield start, (jobs := [stager.job(battle, style) for battle in battles[start : start + size]])
            self.battles += len(jobs)

    def _needed(self, pilot: Tally) -> int:
        """In proportion to the spread of the pilot's scores, which is Neyman's allocation."""
        red, _, draw = (pilot[:3] / self.pilot_trials).tolist()
        spread = sqrt(max(0.0, red + draw / 4 - score(pilot) ** 2))
        return max(self.pilot_trials, ceil(2 * spread * self.most_trials))

    def _roll(self, jobs: Sequence[Job], trials: Sequence[int], purpose: int, start: int) -> Iterator[Tally]:
        quiet = replace(self.sampler.fresh(purpose), progress=lambda rolled, planned: None)
        numbered = enumerate(zip(jobs, trials, strict=True), start)
        self.trials += sum(trials)
        return quiet.run([Task(job, derive_seed(quiet.seed, at), 0, number) for at, (job, number) in numbered])

    def meta(self) -> Effort:
        return {
            "seed": self.sampler.seed,
            "battles": self.battles,
            "trials": self.trials,
            "most_trials": self.most_trials,
            "pilot_trials": self.pilot_trials,
        }

    def idle_rules(self) -> list[str]:
        """The new rules that are on, yet that no battle brought into play."""
        rules = (rule.name for variant in self.stagers for rule in variant.new_rules if variant.values[rule.name])
        return [name for name in dict.fromkeys(rules) if not any(name in one.fired for one in self.stagers.values())]
