"""Planning a battle's attacks through the game's own procedures, once for all the battles of a variant.

Each unit's attack alone is planned as `odds` would plan it. The ways to combine units are too many for that, so a
combined attack is planned as its leading unit's with the whole group's strength, at each strength where the result
changes: a *ladder*. Where strengths do not simply add, only alike units combine, and each number of them is planned.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from simlab.battle.rules import UNHARMED, Call, Roll, Stance, certain, is_as_shipped, terms_of
from simlab.battle.strip.records import STRENGTH_SCALE, Attack, Shot, StrengthStep
from simlab.battle.strip.rules import StripRules
from simlab.battle.terms import NONE
from simlab.battle.weighing import Numbered, exposure_of, weighed
from simlab.model.book import Hook
from simlab.model.plans import Given, Plan, Planner
from simlab.model.stage_cache import StageCache
from simlab.model.variant import Variant

MOST_ALIKE = 6
STRONGEST = 2**16
FIRED = "fired "
"""Marks a new rule that fired, among the names of what was read."""

T = TypeVar("T")


class Terms(NamedTuple):
    """What a scenario sets for all its attacks."""

    new_inputs: tuple[tuple[str, Any], ...]
    condition: str
    frequency: float


class AttackTables:
    """Its numbers depend on what was planned before, so a scenario renumbers those that it uses.

    In its shots, `first_step` is the number of a ladder.
    """

    def __init__(self, variant: Variant, game_rules: type[StripRules], terms: Terms) -> None:
        self.terms = terms
        self.book = variant.game.book(variant)
        self.game_rules = game_rules(self.book, self.plan, self.remembered)
        self.as_shipped = is_as_shipped(self.game_rules)
        self.plain = game_rules.PLAIN_SHARES and self.as_shipped and not (variant.new_rules or terms.frequency)
        self.attacks: Numbered[tuple[Roll, Attack]] = Numbered()
        self.shots: Numbered[Shot] = Numbered()
        self.ladders: Numbered[tuple[StrengthStep, ...]] = Numbered()
        self.memo: dict[Hashable, tuple[Any, frozenset[str]]] = {}
        self.rates: dict[tuple[int, int], dict[int, float]] = {}
        """For the doctrines: each shot's rate, by the size of the side and the most that may fire together."""
        self._families: Numbered[Hashable] = Numbered()
        self._reads: dict[frozenset[str], frozenset[str]] = {}
        self._planners: dict[str, Planner] = {}
        self._moved: dict[tuple[int, int], int] = {}
        self._changes: dict[tuple[str, Any], list[int]] = {}
        self._strength: int | Fraction | None = None
        self._adjusted: dict[Hook, Any] = {}
        self._variant = replace(variant, game=replace(variant.game, book=self._watched(variant.game.book)))

    def _watched(self, book: Any) -> Any:
        """A book that shows what passes through its hooks, and can be given a strength in place of the attackers'."""

        def adjust(open_book: Any, hook: Hook, amount: Any) -> Any:
            if hook == "attack" and self._strength is not None:
                amount = self._strength
            self._adjusted[hook] = amount
            return book.adjust(open_book, hook, amount)

        return type(book.__name__, (book,), {"adjust": adjust})

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, once. Whatever it read of the book is read again each time."""
        made, read = self._once(key, make)
        self.book.used |= read
        return made

    def _once(self, key: Hashable, make: Callable[[], T]) -> tuple[T, frozenset[str]]:
        """`make()`, once, and what it read, which is not noted in the book."""
        if (found := self.memo.get(key)) is None:
            book = self.book
            outer, book.used = book.used, set()
            try:
                made, reads = make(), frozenset(book.used)
            finally:
                book.used = outer
            found = self.memo[key] = made, self._reads.setdefault(reads, reads)
        return found

    def planner(self, procedure: str) -> Planner:
        if procedure not in self._planners:
            self._planners[procedure] = Planner(self._variant, procedure)
        return self._planners[procedure]

    def plan(self, call: Call, strength: int | Fraction | None = None) -> Plan:
        planner, self._strength, self._adjusted = self.planner(call.procedure), strength, {}
        inputs = (*self.terms.new_inputs, *call.inputs.items())
        plan = planner.plan_given({name: Given(one, None) for name, one in inputs if name in planner.inputs})
        self.book.used |= plan.used
        self.book.used.update(FIRED + name for name in plan.book.fired)
        return plan

    def attack(self, roll: Roll, target: Stance) -> int:
        key = roll, self.game_rules.ratings(target.unit)[1:3], target.lost, target.shaken
        return self.remembered(key, lambda: self.attacks[roll, self._weighed(roll, target)])

    def _weighed(self, roll: Roll, target: Stance) -> Attack:
        rules = self.game_rules
        odds = weighed(roll, exposure_of(rules, target, rules.settings().shaking_kills))
        return Attack(odds.kill, odds.damage, odds.value, outcomes=odds.outcomes)

    def attack_of(self, call: Call, plan: Plan, target: Stance) -> int:
        if plan.job is None:
            return NONE
        harms = tuple(self.game_rules.harms(call, outcome, target) for outcome in plan.job.outcomes)
        return self.attack(Roll(plan.job, harms, terms_of(plan.facts)), target)

    def best_shot(
        self, attack_kind: int, calls: Iterable[Call], target: Stance, of_target: Hashable, of_firer: Hashable
    ) -> int:
        """The number of the best legal shot. `of_target` and `of_firer` stand for each one's part of the inputs."""
        if self.plain:
            found = [self._by_shares(call, attack_kind, target, of_target, of_firer) for call in calls]
        else:
            found = [self._chancy(call, attack_kind, target, of_target) for call in calls]
        shots = [shot for shot in found if shot]
        return self.shots[max(shots, key=lambda shot: (shot.value, shot.strength))] if shots else NONE

    def _by_shares(
        self, call: Call, attack_kind: int, target: Stance, of_target: Hashable, of_firer: Hashable
    ) -> Shot | None:
        """A firer's share depends only on the target's aspect, and all who bring the same share have the same shot."""
        aspect, _ = self._once((call.procedure, of_target), lambda: self._stage("aspect", call))
        shares, read = self._once((call.procedure, attack_kind, of_firer, aspect), lambda: self._stage("shares", call))

        def shot() -> Shot | None:
            found = self._shot(call, attack_kind, target, of_target)
            self.book.used -= read  # other firers will share it
            return found

        found = self.remembered((call.procedure, attack_kind, call[2:], shares, of_target), shot) if shares else None
        if found or not shares:  # else the target rules the attack out, whatever the firer brings
            self.book.used |= read
        return found

    def _stage(self, name: str, call: Call) -> Any:
        """Its value, or None if the rules forbid the attack."""
        stages = StageCache(self.planner(call.procedure))
        worked = stages.work_out(name, {**dict(self.terms.new_inputs), **call.inputs})
        self.book.used |= stages.used
        return worked.value

    def _chancy(self, call: Call, attack_kind: int, target: Stance, of_target: Hashable) -> Shot | None:
        shot, frequency = self._shot(call, attack_kind, target, of_target), self.terms.frequency
        if not frequency:
            return shot
        changed = self.game_rules.with_condition(call, self.terms.condition)
        known = self.planner(call.procedure).inputs
        if all(call.inputs.get(name) is one or name not in known for name, one in changed.inputs.items()):
            return shot
        conditional_shot = self._shot(changed, attack_kind, target, (of_target, self.terms.condition), in_pairs=True)
        if conditional_shot == shot:
            return shot
        if shot is None or conditional_shot is None:
            idle = Shot(0, 0, self._idle(target), attack_kind)
            shot, conditional_shot = (Shot(*one[:4]) if one else idle for one in (shot, conditional_shot))
        value, damage = (
            usual + frequency * (rare - usual) for usual, rare in zip(shot[:2], conditional_shot[:2], strict=True)
        )
        return shot._replace(value=value, damage=damage, conditional_shot=self.shots[conditional_shot])

    def _shot(
        self, call: Call, attack_kind: int, target: Stance, of_target: Hashable, in_pairs: bool = False
    ) -> Shot | None:
        """With `in_pairs`, a unit's strength is half that of two, as some conditions take two to produce."""
        plan = self.plan(call)
        adjusted = dict(self._adjusted)
        if plan.job is not None:
            number = self.attack_of(call, plan, target)
        elif call.joins and "attack" in adjusted and (plan := self.plan(call, STRONGEST)).job:
            number, adjusted = self._idle(target), self._adjusted | {"attack": adjusted["attack"]}  # too weak alone
        else:
            return None
        attack = self.attacks.listed[number][1]
        shot = Shot(attack.value, attack.damage, number, attack_kind)
        if not call.joins:
            return shot
        rules = tuple(one.name for one in plan.book.new_rules)
        whole = call.procedure, of_target, tuple(call.inputs.items())
        strength: int | Fraction
        if call.by_count or "attack" not in adjusted or plan.crt_read is None:
            ladder = self.remembered(whole, lambda: self.ladders[self._by_count(call, target)])
            family, strength = self._families[ladder], 1
        else:
            strength = adjusted.pop("attack")
            if in_pairs and self.plan(_times(call, 2)).job:
                strength = Fraction(self._adjusted["attack"], 2)
            terms = call.procedure, of_target, tuple(adjusted.items()), rules, call.rank
            key = terms if self.as_shipped else whole
            ladder = self.remembered(key, lambda: self._ladder(call, target, plan.used))
            family = self._families[call.procedure, attack_kind]
        if not self.ladders.listed[ladder]:
            return shot
        parts, rank = int(strength * STRENGTH_SCALE), call.rank + len(rules)
        return shot._replace(family=family, strength=parts, limited=call.limited, rank=rank, first_step=ladder)

    def _idle(self, target: Stance) -> int:
        return self.attack(certain("no_effect", UNHARMED), target)

    def _ladder(self, call: Call, target: Stance, read_alone: Set[str]) -> int:
        """Other units will share it, so what was read only on account of this one is left out."""
        strength_steps = self._by_strength(_times(call, 2), target)
        self.book.used -= read_alone
        return self.ladders[strength_steps]

    def shot_like(
        self, number: int, calls: Callable[[], list[Call]], target: Stance, of_target: Hashable, read_alone: Set[str]
    ) -> int:
        """A shot of the same strength as another, at the same unit once it has been harmed. It has but one call."""
        shot = self.shots.listed[number]
        key = "harmed", shot.family, shot.first_step, of_target
        ladder = self.remembered(key, lambda: self._ladder(calls()[0], target, read_alone))
        if (number, ladder) not in self._moved:
            attack = [step for step in self.ladders.listed[ladder] if step.strength <= shot.strength][-1].attack
            _, damage, value, *_ = self.attacks.listed[attack][1]
            moved = shot._replace(value=value, damage=damage, attack=attack, first_step=ladder)
            self._moved[number, ladder] = self.shots[moved]
        return self._moved[number, ladder]

    def _by_count(self, call: Call, target: Stance) -> tuple[StrengthStep, ...]:
        strength_steps = []
        for number in range(2, MOST_ALIKE + 1):
            together = _times(call, number)
            if (attack := self.attack_of(together, self.plan(together), target)) == NONE:
                break
            strength_steps.append(StrengthStep(number * STRENGTH_SCALE, attack))
        return tuple(strength_steps)

    def _by_strength(self, call: Call, target: Stance) -> tuple[StrengthStep, ...]:
        """The column never falls as strength rises, so each strength at which it changes is found by halving.

        Where it changed against the last such defence is tried first, and in a plain game is known to hold.
        """
        grain = STRENGTH_SCALE if self.game_rules.whole_strengths() else 1
        plans: dict[int, Plan] = {}

        def reads(grains: int) -> object:
            if grains not in plans:
                parts = grains * grain
                plans[grains] = self.plan(
                    call, Fraction(parts, STRENGTH_SCALE) if parts % STRENGTH_SCALE else parts // STRENGTH_SCALE
                )
            read = plans[grains].crt_read
            return read and read.unshifted, plans[grains].job

        reads(strongest := STRONGEST * STRENGTH_SCALE // grain)
        like = call.procedure, self._adjusted.get("defence")
        if not (self.plain and like in self._changes):
            ends = sorted({0, strongest, *(start - less for start in self._changes.get(like, ()) for less in (0, 1))})
            self._changes[like] = [at for between in pairwise(ends) for at in _changes(reads, *between, grain)]
        for start in (starts := (0, *self._changes[like])):
            reads(start)
        attacks = (self.attack_of(call, plans[at], target) if plans[at].job else self._idle(target) for at in starts)
        strength_steps = [StrengthStep(start * grain, attack) for start, attack in zip(starts, attacks, strict=True)]
        return _without_repeats(strength_steps) if any(plans[start].job for start in starts) else ()


def _changes(reads: Callable[[int], object], low: int, high: int, grain: int) -> Iterable[int]:
    """The strengths above `low` and up to `high`, in grains, that read otherwise than the one before."""
    if reads(low) == reads(high):
        return ()
    if high - low == 1:
        return (high,)
    middle = min((low + high) // 2, 2 * low + 8 * STRENGTH_SCALE // grain)
    return (*_changes(reads, low, middle, grain), *_changes(reads, middle, high, grain))


def _without_repeats(strength_steps: Sequence[StrengthStep]) -> tuple[StrengthStep, ...]:
    return tuple(
        step
        for place, step in enumerate(strength_steps)
        if not place or step.attack != strength_steps[place - 1].attack
    )


def _times(call: Call, number: int) -> Call:
    return call._replace(inputs={**call.inputs, "attackers": call.inputs["attackers"] * number})
