"""What a game tells the engine in order to be played on a strip."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from simlab.battle.rules import BattleRules, Call, Ground, Inputs
from simlab.battle.strip.records import (
    ASSAULT,
    DECLARE,
    FIRE,
    MOVE,
    OPPORTUNITY,
    ORDERS,
    OVERRUN,
    RALLY,
    RESOLVE,
    Phase,
    Settings,
)
from simlab.model.units import Unit


class StripRules(BattleRules):
    """Each game has a subclass, in its package's `battle`."""

    CONDITIONS: ClassVar[tuple[str, ...]] = ()
    """The game's own chance conditions, beyond the true-or-false inputs of its attacks."""
    PLAIN_SHARES: ClassVar[bool] = False
    """A firer counts only by its stage `shares`, and harm to a target changes neither those nor who may attack it.

    Also, the column depends on nothing but the attack and the defence. All that saves most of the planning.
    """
    SHAKING: ClassVar[str] = ""
    """The game's word for it in a replay, where the names of the outcomes leave it unsaid."""

    def settings(self) -> Settings:
        """What holds for the whole battle."""
        return Settings(once_per_target=True)

    def with_artillery(self, settings: Settings) -> Settings:
        """The settings of a battle in which there is indirect fire."""
        return settings

    def with_smoke(self, settings: Settings) -> Settings:
        """The settings of a battle in which there is smoke."""
        return settings

    def sequence(self) -> Sequence[Phase]:
        """One whole turn."""
        raise NotImplementedError

    def calls(self, attack_kind: int, inputs: Inputs) -> Iterable[Call]:
        """The procedures by which such an attack might be made. The best that is legal is used."""
        raise NotImplementedError

    def with_condition(self, call: Call, condition: str) -> Call:
        """The call when a condition that a strip cannot produce holds."""
        return call._replace(inputs={**call.inputs, condition: True})

    def whole_strengths(self) -> bool:
        """Whether every attacker's strength is a whole number."""
        return True

    def batteries(self, situation: Any, side: str) -> Sequence[Unit]:
        """The units that fire for a side from off the board."""
        return getattr(situation, f"{side}_artillery", None) or ()

    def ground(self, situation: Any, side: str) -> tuple[Ground, Ground]:
        """The ground of a side's own line, and everywhere else."""
        dug_in, fortified = (getattr(situation, f"{side}_{name}", False) for name in ("dug_in", "fortified"))
        home = Ground(getattr(situation, f"{side}_terrain") or situation.terrain, dug_in, fortified)
        return home, Ground(situation.terrain)


def attacks(attack_kind: int, *players: int, movers: bool = False, spent: bool = False) -> list[Phase]:
    """Those players declare attacks, which are then resolved together."""
    return [*(Phase(DECLARE, player, attack_kind, movers, spent) for player in players), Phase(RESOLVE)]


def player_turn(player: int, *, opportunity_fire: bool = False, melee: bool = False) -> list[Phase]:
    """One side's turn where the sides alternate: it fires, moves what has not fired, and rallies."""
    phases = [Phase(ORDERS, player), *attacks(FIRE, player), Phase(MOVE, player)]
    if opportunity_fire:
        phases += attacks(OPPORTUNITY, 1 - player, movers=True, spent=True)
    if melee:
        phases += attacks(OVERRUN, player, movers=True) + attacks(ASSAULT, player, movers=True)
    return [*phases, Phase(RALLY, player)]
