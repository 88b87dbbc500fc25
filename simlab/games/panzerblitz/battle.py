"""Battles in PanzerBlitz: each side in turn fires, moves, overruns, close assaults and rallies."""

from collections.abc import Iterable, Sequence
from math import ceil

from simlab.battle import inputs as battle_inputs
from simlab.battle.rules import DESTROYED, PLAYERS, UNHARMED, Call, Inputs, Ratings, Seat, Stance
from simlab.battle.strip.records import ASSAULT, FIRE, INDIRECT, MINEFIELDS, OPPORTUNITY, OVERRUN, Phase, Settings
from simlab.battle.strip.rules import StripRules, player_turn
from simlab.battle.terms import ABOARD, FAR, MINE_TEST, RIDING, Harm, Profile
from simlab.core.rules import Outcome
from simlab.games.panzerblitz.book import PanzerBlitz
from simlab.games.panzerblitz.counters import ARMOURED_VEHICLES, INFANTRY, TRANSPORT, Counter
from simlab.games.panzerblitz.situations import HIGH, Spotting, Terrain
from simlab.games.panzerblitz.spotting import seen_within
from simlab.games.panzerblitz.strength import half_range, is_large, reach
from simlab.model.units import REDUCED

HARMS = {"no_effect": UNHARMED, "disrupted": Harm(shaken=1), "reduced": Harm(1, shaken=1), "eliminated": DESTROYED}
NOT_CARRIED = (*ARMOURED_VEHICLES, *TRANSPORT, "cavalry", "fortification")


class PanzerBlitzRules(StripRules):
    BOOK = PanzerBlitz
    PLAIN_SHARES = True
    book: PanzerBlitz

    def settings(self) -> Settings:
        return Settings(self.book.shooter_limit or FAR, once_per_target=True, mines_halt=not self.book.passing_mines)

    def sequence(self) -> Sequence[Phase]:
        def turn(player: int) -> list[Phase]:
            mines = [] if self.book.passing_mines else [Phase(MINEFIELDS, 1 - player)]
            return mines + player_turn(player, opportunity_fire=self.book.opportunity_fire, melee=True)

        return [phase for player in PLAYERS for phase in turn(player)]

    def ratings(self, unit: Counter) -> Ratings:
        overrun_cost = ceil(unit.movement * self.book.overrun_movement) if unit.armoured else 0
        steps = 2 if self.book.two_steps and REDUCED not in unit.traits else 1
        return Ratings(reach(self.book, unit), steps, overrun_cost=max(1, overrun_cost))

    def profile(self, stance: Stance) -> Profile:
        book, unit, terrain = self.book, stance.unit, stance.ground.terrain
        still, active = (
            seen_within(book, Spotting(target=unit, range=1, terrain=terrain, target_active=active), unit)  # type: ignore[arg-type]
            for active in (False, True)
        )
        return Profile(
            movement=0 if stance.shaken else unit.movement,
            seen_still=still,
            seen_active=active,
            spots=not stance.shaken and stance.place != ABOARD,
            sees_further=int(terrain in HIGH and book.spotting_ranges),
            directs=unit.kind not in TRANSPORT if book.spotting_ranges else unit.kind == "command",
        )

    def as_firer(self, stance: Stance) -> Inputs | None:
        if stance.shaken or stance.place in (ABOARD, RIDING):
            return None
        ground = stance.ground
        return {
            "attackers": (stance.unit,),
            "attackers_reduced": stance.lost,
            "attacker_terrain": ground.terrain,
            "attackers_dug_in": ground.dug_in or ground.fortified,
        }

    def as_target(self, stance: Stance) -> Inputs | None:
        if stance.place == ABOARD or (stance.place == RIDING and not self.book.tank_riders):
            return None
        return {
            "target": stance.unit,
            "target_reduced": bool(stance.lost),
            "target_disrupted": bool(stance.shaken),
            "target_riding": stance.place == RIDING,
            "terrain": stance.ground.terrain,
            "dug_in": stance.ground.dug_in,
            "fortified": stance.ground.fortified,
        }

    def band_ends(self, unit: Counter) -> Iterable[int]:
        return half_range(self.book, unit), 0 if self.book.additive_terrain or self.book.halved_when_adjacent else 1

    def calls(self, attack_kind: int, inputs: Inputs) -> Iterable[Call]:
        book, (unit,) = self.book, inputs["attackers"]
        limited = not (unit.weapon == "I" and book.infantry_exception)
        if attack_kind in (FIRE, OPPORTUNITY):
            yield Call("fire", {**inputs, "opportunity": attack_kind == OPPORTUNITY}, limited=limited)
        if inputs["target_riding"]:
            return
        if attack_kind == INDIRECT or (
            attack_kind == FIRE and (unit.fires_indirectly or is_large(book, unit)) and book.area_fire
        ):
            yield Call("area-fire", {**inputs, "indirect": attack_kind == INDIRECT}, limited=limited)
        elif attack_kind == OVERRUN and unit.vehicle:
            yield Call("overrun", inputs, limited=limited and book.limit_binds_overruns)
        elif attack_kind == ASSAULT and not unit.vehicle:
            yield Call("close-assault", inputs, rank=int(unit.kind == "engineer"))

    def harms(self, call: Call, outcome: Outcome, target: Stance) -> tuple[Harm, Harm]:
        return HARMS[str(outcome)], UNHARMED

    def test(self, test: int, stance: Stance) -> Call | None:
        inputs = self.as_target(stance) if test == MINE_TEST else None
        return Call("mines", inputs) if inputs else None

    def seat(self, carrier: Counter, passenger: Counter, riding: bool) -> Seat | None:
        rides = carrier.kind == "tank" and passenger.kind in INFANTRY
        if not (rides if riding else carrier.kind in TRANSPORT and passenger.kind not in NOT_CARRIED):
            return None
        cost = ceil(carrier.movement * self.book.loading_movement)
        return Seat(RIDING if riding else ABOARD, cost, cost)

    def fires_indirectly(self, unit: Counter) -> bool:
        return unit.fires_indirectly

    def whole_strengths(self) -> bool:
        return self.book.fractions == "dropped"


INPUTS = (
    *battle_inputs.common(Counter, 8, "hexes"),
    *battle_inputs.ground(Terrain, "dug in"),
    *battle_inputs.each_side("fortified", bool, "{}'s line is fortified", False),
    *battle_inputs.each_side(
        "mines", int | None, "hexes in front of {}'s line at which it has laid mines", None, low=1
    ),
    *battle_inputs.artillery(Counter),
    *battle_inputs.riders(),
)
EXAMPLES = (
    {"red": "3x T-34c", "blue": "2x Panther"},
    {
        "red": "2x T-34c, 2x SMG company, Soviet Truck",
        "blue": "2x Rifle platoon, 75 mm anti-tank gun",
        "range": 10,
        "red_doctrine": "assault",
        "blue_doctrine": "hold",
        "blue_mines": 4,
    },
)
PROCEDURE = battle_inputs.battle_procedure(PanzerBlitzRules, INPUTS, EXAMPLES, f"{__name__}_map")
