"""Panzer Tactics. A shot's kill number and the face struck come from the position, and its result from its roll."""

import re
from itertools import pairwise
from math import atan2, degrees

from tests.oracles import hexes
from tests.oracles.referee.common import Referee, Unit, need
from tests.oracles.referee.scenarios import chart, roster_row, table

INCHES, METRES = 2, 50
"""To a hex, and to an inch."""
VEHICLES, OFFICERS = ("tank", "halftrack", "truck"), ("officer", "headquarters")
SMALL_ARMS, AGAINST_VEHICLES = ("small_arms", "suppression"), ("team_shot", "close_assault")
SHELLS = ("barrage", "entering_barrage")


def row_of(name, key, value):
    return next(row for row in table("panzer_tactics", name) if row[key] == value)


class PanzerTactics(Referee):
    GAME, VARIANT = "panzer-tactics", "basic"
    TERRAINS = {"clear": (12, 0), "woods": (2, 0), "town": (1, 0), "hill": (1, 1), "swamp": (0.5, 0), "water": (0.3, 0)}
    FEATURES, MARKERS, ACTIONS = ("stream", "hedge"), ("blocks",), ("overrun",)
    FORCES = (
        [
            "M4A1 Sherman",
            "M4A1 Sherman",
            "M5 Stuart",
            "Rifle squad",
            "Bazooka squad",
            "HMG squad",
            "Platoon officer",
            "M3 Halftrack",
        ],
        ["Panzer IVH", "Panzer IVH", "Panther D", "Grenadier squad", "LMG squad", "PaK 40", "Platoon officer", "Truck"],
    )
    SUPPORT = ({"batteries": 1}, {"batteries": 2, "smoke": 2})

    def __init__(self, scenario):
        super().__init__(scenario)
        self.older_smoke = set()

    def card(self, name):
        return roster_row("panzer_tactics", name)

    def fights(self, card):
        return bool(card["gun"] or card["teams"])

    def off_board(self, event):
        side = event["side"]
        self.markers[side, "batteries"] += 1
        need(self.markers[side, "batteries"] <= self.document[side].get("batteries", 0), "the scenario's artillery")
        self.units[event["unit"]] = Unit(side, {"name": "battery", "kind": "battery"}, {})

    def slot_of(self, event):
        """A move is in the second part of the turn's movement once anyone has fired, or its side has had a phase."""
        action, kind = event["action"], event.get("kind")
        if action in ("shell", "smoke") or kind == "barrage":
            return (0,)
        if action in ("move", "place", "turn", "load", "unload") or kind == "overrun" or event.get("why") == "exited":
            return (1,) if event["phase"] < 9 else (3,)
        if action == "attack" and not event["opportunity"] and kind not in SHELLS:
            return 2, 0 if kind in SMALL_ARMS else 1 if kind in AGAINST_VEHICLES else 2
        return (4,) if action == "test" and event["test"] == "morale" else None

    def end_phase(self):
        super().end_phase()
        self.older_smoke = {key[1] for key, count in self.markers.items() if key[0] == "smoke" and count}
        for unit in self.units.values():
            unit.did["spent"] = unit.did["steps"] = 0

    def stacking(self, side):
        return 2

    def in_good_order(self, unit):
        return "routed" not in unit.state

    def allowance(self, unit):
        if unit.kind in VEHICLES:
            return unit.cross_country / 2
        return 4 if unit.kind != "anti-tank gun" and self.slot == (1,) else 0

    def handling(self, carrier, unit, action):
        need(self.slot == (3,), "loading and unloading are in the second move")
        return self.allowance(carrier)

    def may_carry(self, carrier, unit):
        return (
            carrier.kind in VEHICLES
            and unit.kind not in VEHICLES
            and (carrier.kind != "tank" or unit.kind != "anti-tank gun")
        )

    def bearing(self, here, there):
        """In degrees, anticlockwise from east."""
        (x0, y0), (x1, y1) = (hexes.centre(place, self.board.layout) for place in (here, there))
        return degrees(atan2(y0 - y1, x1 - x0))

    def off_the_bow(self, unit, facing, there):
        """How many degrees a hex lies from a facing, which counts hexsides anticlockwise from the north-east."""
        ahead = 60 * facing + (30 if "columns" in self.board.layout else 60)
        return round(abs((self.bearing(unit.hex, there) - ahead + 180) % 360 - 180), 6)

    def cost(self, unit, here, there):
        mover = "foot" if unit.kind not in VEHICLES else "wheeled" if unit.kind == "truck" else "tracked"
        costs = {name: cost and cost * INCHES for name, cost in chart("panzer_tactics", mover).items()}
        if mover == "foot":
            return self.by_chart(costs, here, there)
        points = self.by_chart(costs | {"road": INCHES * unit.cross_country / unit.road}, here, there)
        if points and here and there and not self.board.road(here, there):
            points += self.off_the_bow(unit, unit.facing, there) / 60
        return points

    def arrive(self, unit, place):
        if unit.hex and unit.hex != place:
            unit.facing = self.facing_to(unit, place)
        super().arrive(unit, place)

    def facing_to(self, unit, place):
        return min(range(6), key=lambda facing: self.off_the_bow(unit, facing, place))

    def check_mover(self, unit):
        need(not unit.did["snapped"], "a unit that took opportunity fire stays put")
        need(not unit.did["unloaded"], "a passenger does not move in the turn it gets down")

    def move(self, event):
        super().move(event)
        unit, (before, last) = self.units[event["unit"]], list(pairwise(event["path"]))[-1]
        if unit.kind in VEHICLES:
            ahead = 60 * event["facing"] + (30 if "columns" in self.board.layout else 60)
            need(round(self.bearing(before, last) - ahead) % 360 == 0, "a vehicle faces the way that it last stepped")

    def pivot(self, event):
        unit = self.units[event["unit"]]
        if unit.kind in VEHICLES:
            self.check_mover(unit)
            sides = abs(event["facing"] - unit.facing)
            unit.did.update(spent=min(sides, 6 - sides))
            need(unit.did["spent"] <= self.allowance(unit) + 1e-9, "turning costs movement")
        unit.facing = event["facing"]

    def sees(self, one, other):
        smoke = any(place in self.older_smoke for way in self.board.ways(one, other) for place in way[1:-1])
        return self.board.sees(one, other, ("woods", "town"), ("hedge",)) and not smoke

    def observed(self, place, side):
        return any(
            unit.side == side and unit.kind in OFFICERS and self.sees(unit.hex, place) for unit in self.present()
        )

    def shell(self, event):
        need(self.observed(event["hex"], event["side"]), "artillery needs an officer who sees the hex")
        for name in event["units"]:
            battery = self.units[name]
            need(battery.kind == "battery" and not battery.did["fired"], "a battery fires once a turn")
            need(not event["falls"] or battery.before["aim"] == event["hex"], "artillery answers after a delay")
            battery.did["fired"], battery.did["aim"], battery.did["falls"] = 1, event["hex"], event["falls"]

    def smoke(self, event):
        side = event["side"]
        self.markers[side, "missions"] += 1
        need(
            self.markers[side, "missions"] <= self.document[side].get("smoke", 0),
            "no more smoke than the scenario gives",
        )
        need(self.observed(event["hex"], side), "smoke is laid on a hex that is seen")

    def test(self, event):
        need(event["test"] == "ranging" or self.VARIANT == "advanced", "morale is an advanced rule")
        if event["outcome"] in ("retreats", "surrenders"):
            self.may_die.add(self.units[event["unit"]])

    def status(self, event):
        unit = self.units[event["unit"]]
        need(event["lost"] <= unit.lost or unit.did["hit"], "a unit's state follows from the results")
        unit.lost, unit.shaken, unit.state = event["lost"], event["shaken"], event["state"]

    def attack(self, event):
        attackers, [target] = self.parties(event)
        if event["kind"] in SHELLS:
            falls = attackers[0].did["falls"]
            need(
                falls and self.board.range(falls, target.hex) <= len(attackers) + 1,
                "a barrage strikes those in its impact area",
            )
        else:
            [unit] = attackers
            self.check_attacker(event, unit, target)
        if event["kind"] in ("shot", "opportunity_shot") and attackers[0].gun:
            self.check_shot(event, attackers[0], target)
        target.did["hit"] += event["outcome"] not in ("miss", "bounced", "no_effect", "suppressed")
        if event["outcome"] in ("destroyed", "routed"):
            self.doomed.add(target)

    def inches(self, unit, target):
        return self.board.range(unit.hex, target.hex) * INCHES - (INCHES - 1)

    def check_attacker(self, event, unit, target):
        kind = event["kind"]
        spreads = kind == "suppression" and unit.did["suppressing"]
        need(spreads or not unit.did["fired"], "a unit fires once a turn")
        need(not (unit.carrier or unit.did["unloaded"]), "a passenger does not fire")
        unit.did.update(fired=1, suppressing=kind == "suppression")
        if kind == "suppression":
            need("mg" in unit.teams, "only machine guns make area attacks")
            return
        need(target.side != unit.side, "the target is an enemy")
        need(self.sees(unit.hex, target.hex), "direct fire needs a line of sight")
        if event["opportunity"]:
            need(not unit.did["moved"], "a unit that moved takes no opportunity fire")
            need((target.carrier or target).did["steps"], "opportunity fire is at a unit that is moving")
            unit.did["snapped"] = 1
        reach = max(
            [row_of("teams", "team", team)["range"] for team in unit.teams.split()] + [2000 / METRES] * bool(unit.gun)
        )
        need(
            self.inches(unit, target) <= (1 if kind in ("close_assault", "overrun") else reach),
            "the target is in range",
        )
        if kind == "overrun":
            need(
                "overrun" in unit.traits and target.kind not in ("tank", "halftrack"),
                "some vehicles overrun soft targets",
            )
            facing, unit.facing = unit.facing, self.facing_to(unit, target.hex)  # it pays for the hex, not for the turn
            self.spend(unit, self.cost(unit, unit.hex, target.hex))
            unit.facing = facing
            unit.did["won"] = target.hex

    def check_shot(self, event, unit, target):
        gun, metres = row_of("guns", "name", unit.gun), self.inches(unit, target) * METRES
        band = next(band for band in (100, 500, 1000, 1500, 2000) if band >= metres)
        kill, modifier = (
            int(number or 0)
            for number in re.fullmatch(r"kill number (\d+)(?:, modifier (.+))?", event["odds"]).groups()
        )
        need(kill == gun[f"kill_{band}m"], f"the kill number is {gun[f'kill_{band}m']}")
        need(
            modifier >= 4 * bool(unit.did["moved"]) + 2 * event["opportunity"],
            "fire is less accurate after a move, or at a mover",
        )
        tens, ones = event["roll"]
        hits = ((tens % 10) * 10 + ones % 10 or 100) <= kill and ones > modifier
        part = "turret" if (tens + ones) % 2 and target.turret_front else "hull"
        hits = hits and not (part == "hull" and self.dug_in(target))
        angle = self.off_the_bow(target, target.facing, unit.hex)
        armour = target.card[f"{part}_{'front' if angle <= 45 else 'side' if angle <= 135 else 'rear'}"]
        swing = 1 + 0.1 * ((ones >= 8) - (ones <= 3)) * (self.VARIANT == "advanced")
        outcome = "miss" if not hits else "destroyed" if gun[f"pen_{band}m"] * swing > armour else "bounced"
        need(event["outcome"] == outcome, f"the result is {outcome}")


class Advanced(PanzerTactics):
    VARIANT = "advanced"
