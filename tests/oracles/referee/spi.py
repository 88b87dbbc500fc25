"""Panzer '44 and Desert War. Fire's column is worked out from the position, and each result from its roll."""

from itertools import combinations, dropwhile

from tests.oracles.referee.common import Referee, enemy_of, need
from tests.oracles.referee.scenarios import chart, roster_row, table

ARMOUR = ("tank", "tank destroyer", "assault gun", "halftrack", "apc")
TROOPS = ("infantry", "engineer", "mg")
PLOTTED = ("fire", "indirect_fire", "close_assault", "assault_on_armour")


class Plotted(Referee):
    """What the two games share. `PACKAGE` has the game's tables, and `ARMED` the halftracks' machine guns."""

    MARKERS, ACTIONS = ("blocks", "forts"), ("overrun", "close_assault")

    def card(self, name):
        row = roster_row(self.PACKAGE, name)
        return row | self.ARMED.get(row["name"], {})

    def slot_of(self, event):
        if event["action"] == "shell" or event.get("kind") in PLOTTED:
            return (1,)
        if event["action"] == "smoke":
            return (2,)
        if event["action"] in ("move", "place", "load", "unload") or event.get("kind") == "overrun":
            return 3, event["side"] != self.document["battle"]["first"]
        return (0,) if event.get("test") == "panic" else None

    def stacking(self, side):
        return 3

    def allowance(self, unit):
        return unit.movement

    def cost(self, unit, here, there, *, road=True):
        mover = "tracked" if unit.kind in ARMOUR else "wheeled" if unit.kind == "truck" else "foot"
        return self.by_chart(chart(self.PACKAGE, mover), here, there, road=road)

    def dug_in(self, unit):
        return super().dug_in(unit) or self.markers["fort", unit.hex] > 0

    def sees(self, one, other):
        return self.board.sees(one, other, ("woods", "town"), ("hedge", "ridge"))

    def observed(self, place, side):
        return any(self.sees(unit.hex, place) for unit in self.present() if unit.side == side)

    def check_mover(self, unit):
        super().check_mover(unit)
        need(not unit.did["fired"], "a unit that attacked does not move")

    def may_carry(self, carrier, unit):
        return unit.kind not in (*ARMOUR, "truck") and carrier.kind in ("truck", "halftrack", "apc")

    def attack(self, event):
        attackers, targets = self.parties(event)
        kind = event["kind"]
        need(
            kind == "indirect_fire" or all(unit.side == enemy_of(event["side"]) for unit in targets),
            "the target is an enemy",
        )
        if kind != "counterattack":
            need(all(map(self.was_ready, attackers)), "only units that are ready attack")
            need(
                not any(unit.did["fired"] or unit.did["unloaded"] for unit in attackers) or self.falls_again(event),
                "a unit attacks once a turn",
            )
        column, modifier = getattr(self, kind)(event, attackers, targets)
        for unit in attackers if kind not in ("counterattack", "overrun") else ():
            unit.did["fired"] = 1
        rows = table(self.PACKAGE, "crt")
        headings = [int(heading) for heading in list(rows[0])[1:]]
        stated = int(event["odds"].split(",")[0].split()[1])
        need(
            column is None or stated == (column := max(headings[0], min(headings[-1], column))),
            f"the column is {column}",
        )
        need(event["roll"] in range(1, 7), "one die")
        result = list(rows[max(1, min(6, event["roll"] + modifier)) - 1].values())[1 + headings.index(stated)]
        for name, unit in zip(event["targets"], targets, strict=True):
            outcome = self.suffer(unit, result, kind)
            need(event["outcomes"][name] == outcome, f"with a modifier of {modifier}, the result is {outcome}")

    def falls_again(self, event):
        return False

    def attenuated(self, unit, strength, target):
        hexes = self.board.range(unit.hex, target.hex) if unit.hex else 1
        need(hexes <= unit.range, "the target is in range")
        bands = [
            row
            for row in table(self.PACKAGE, "attenuation")
            if row["weapon"] == unit.weapon and row["from_range"] <= hexes
        ]
        return strength * (bands[-1]["percent"] if bands else 100) // 100

    def against(self, unit, strength, target):
        [row] = [row for row in table(self.PACKAGE, "weapons") if row["weapon"] == unit.weapon]
        percent = row["percent_at_hard" if target.kind in ARMOUR else "percent_at_soft"]
        need(percent, "the weapon cannot fire at such a target")
        return strength * percent // 100

    def check_sight(self, attackers, target):
        need(all(self.sees(unit.hex, target.hex) for unit in attackers), "direct fire needs a line of sight")

    def check_contact(self, event, attackers, kinds):
        need(all(unit.kind in kinds for unit in attackers), "only some kinds of unit make this attack")
        need(
            all(self.board.range(unit.hex, event["hex"]) == 1 for unit in attackers), "the attack is from the next hex"
        )
        for unit in attackers:
            unit.did["won"] = event["hex"]

    def drive_at(self, event, vehicles):
        self.check_contact(event, vehicles, ARMOUR)
        for unit in vehicles:
            self.check_mover(unit)
            self.spend(unit, self.cost(unit, unit.hex, event["hex"], road=False))

    def check_counterattack(self, event, attackers, targets):
        last = next(one for one in reversed(self.before) if one.get("kind") == "overrun")
        need(all(unit.hex == last["hex"] for unit in attackers), "only those overrun counterattack")
        need(
            all((unit.carrier or unit) in map(self.units.get, last["units"]) for unit in targets),
            "a counterattack is on the overrunners",
        )


class Panzer44(Plotted):
    GAME, PACKAGE, VARIANT = "panzer44", "panzer44", "house"
    TERRAINS = {"clear": (12, 0), "woods": (3, 0), "town": (1, 0), "slope": (1, 1), "hilltop": (1, 2)}
    TERRAINS |= {"swamp": (0.5, 0), "water": (0.3, 0)}
    FEATURES, SUPPORT = ("stream", "crest", "hedge"), ({"artillery": ["105 mm howitzer"]},)
    FORCES = (
        [
            "Sherman",
            "M10",
            "American Rifles",
            "American Rifles",
            "Engineers",
            "81 mm mortar",
            "M3 halftrack",
            "American Truck",
        ],
        [
            "Panzer IV",
            "Tiger I",
            "Panzergrenadiers",
            "German Rifles",
            "German MG",
            "120 mm mortar",
            "PaK 40",
            "SPW 251",
        ],
    )
    ARMED = {
        "M3 halftrack": {"attack": 3, "weapon": "M", "range": 5},
        "SPW 251": {"attack": 3, "weapon": "R", "range": 3},
    }

    def __init__(self, scenario):
        super().__init__(scenario)
        self.missions, self.impact = {}, None

    def in_good_order(self, unit):
        return not (unit.did["panicked"] or unit.before["will_panic"])

    was_ready = in_good_order

    def check_mover(self, unit):
        super().check_mover(unit)
        need(not unit.did["pinned"], "a pin costs a move")

    def may_carry(self, carrier, unit):
        return super().may_carry(carrier, unit) or (carrier.kind in ARMOUR and unit.kind in TROOPS)

    def handling(self, carrier, unit, action):
        return {"load": 3, "unload": 2}[action] if unit.kind in TROOPS else self.allowance(carrier)

    def test(self, event):
        self.units[event["unit"]].did["panicked"] += event["test"] == "panic"

    def status(self, event):
        unit = self.units[event["unit"]]
        need(event["shaken"] == unit.shaken, "a unit's state follows from the results")
        unit.state = event["state"]

    def suffer(self, unit, result, kind):
        levels = int(result[1]) if result[1:].isdigit() else 0
        unit.shaken += levels
        unit.did.update(pinned=result == "P", will_panic=result == "DP")
        beaten = levels and kind == "close_assault"
        if unit.shaken >= 4 or (beaten and not unit.movement):
            self.doomed.add(unit)
            return "eliminated"
        if beaten and not self.mutual:
            unit.did["must_retreat"] = 1
        return f"disruption_{unit.shaken}" if levels else {"-": "no_effect", "P": "pin", "DP": "delayed_panic"}[result]

    def strength(self, unit, target):
        need(
            not unit.carrier or (unit.carrier.kind != "truck" and unit.kind in TROOPS),
            "only infantry fire mounted, and never from a truck",
        )
        shaken = unit.shaken if self.slot[0] == 3 else self.at_start.get(unit, (0,))[0]
        strength = max(0, unit.attack // (2 if unit.carrier else 1) - shaken)
        strength *= 2 if unit.kind in ("infantry", "engineer") and self.board.range(unit.hex, target.hex) == 1 else 1
        return self.attenuated(unit, self.against(unit, strength, target), target)

    def protection(self, target):
        return -{"woods": 2, "town": 2, "hilltop": 1}.get(self.board.terrain[target.hex], 0) - self.dug_in(target)

    def fire(self, event, attackers, targets):
        [target] = targets
        need(
            not target.carrier or target.carrier.kind not in ("truck", "halftrack"),
            "only riders on a tank are targets of their own",
        )
        self.check_sight(attackers, target)
        return sum(self.strength(unit, target) for unit in attackers) - target.defence, self.protection(target)

    def opportunity_fire(self, event, attackers, targets):
        need(
            (targets[0].carrier or targets[0]).did["steps"] and self.slot[0] == 3,
            "opportunity fire is at a unit that is moving",
        )
        need(not any(unit.did["steps"] for unit in attackers), "a unit that moved takes no opportunity fire")
        return self.fire(event, attackers, targets)

    def attack(self, event):
        """Units that assault together each roll. Disruption adds up, and otherwise the worst result stands."""
        if event["kind"] != "close_assault" or len(event["units"]) == 1:
            return super().attack(event)
        (attackers, targets), rows = self.parties(event), table(self.PACKAGE, "crt")
        columns = {int(heading): heading for heading in list(rows[0])[1:]}
        need(all(self.was_ready(unit) and not unit.did["fired"] for unit in attackers), "a unit attacks once a turn")
        results = []
        for unit, roll in zip(attackers, event["roll"], strict=False):
            column, modifier = self.close_assault(event, [unit], targets)
            results.append(rows[max(1, roll + modifier) - 1][columns[max(min(columns), min(max(columns), column))]])
        for result in [one for one in results if one[1:].isdigit()] or [max(results, key=["-", "P", "DP"].index)]:
            for target in targets:
                self.suffer(target, result, "close_assault")
        for unit in attackers:
            unit.did["fired"], unit.did["won"] = 1, event["hex"]
        for name, target in zip(event["targets"], targets, strict=True):
            need((event["outcomes"][name] == "eliminated") == (target in self.doomed), "an assault's results add up")
        return None

    def shell(self, event):
        """The roll that is needed rises by one for each turn running that the same guns fire at the same hex."""
        guns, place, last = [self.units[one] for one in event["units"]], event["hex"], self.before[-1]
        need(
            all(unit.weapon == "H" and self.was_ready(unit) and not unit.did["fired"] for unit in guns),
            "only H weapons that are ready fire indirectly",
        )
        need(
            all(not unit.hex or self.board.range(unit.hex, place) <= unit.range for unit in guns),
            "the target is in range",
        )
        need(self.observed(place, event["side"]), "indirect fire needs an observer")
        needed = min(self.missions.get((unit, place, self.turn - 1), 0) for unit in guns) + 1
        if last.get("test") == "ranging" and last["roll"]:
            roll = last["roll"][0] if isinstance(last["roll"], list) else last["roll"]
            need((roll <= needed) == (event["falls"] == place), f"fire is on target with a roll of {needed} or less")
        else:
            need(needed >= 6 and event["falls"] == place, "fire that has not found its hex is rolled for")
        need(event["falls"] is None or self.board.range(place, event["falls"]) <= 2, "a miss scatters one or two hexes")
        for unit in guns:
            self.missions[unit, place, self.turn] = 6 if event["falls"] == place else needed
            unit.did["fired"] = 1
        self.impact = event["falls"], event["units"]
        struck = {
            self.units.get(name) for one in self.after if one.get("kind") == "indirect_fire" for name in one["targets"]
        }
        need(
            event["falls"] is None or set(self.stack(event["falls"])) - self.doomed <= struck,
            "a shell strikes all where it falls",
        )

    def falls_again(self, event):
        return (event["hex"], event["units"]) == self.impact

    def indirect_fire(self, event, attackers, targets):
        need(self.falls_again(event), "indirect fire strikes where its shell fell")
        return None, self.protection(targets[0])

    def close_assault(self, event, attackers, targets):
        self.check_contact(event, attackers, TROOPS)
        need(not any(unit.carrier for unit in attackers), "mounted infantry do not assault")
        need(not any(unit.kind in ARMOUR for unit in targets), "an assault is on soft targets")
        covered = self.board.terrain[event["hex"]] in ("woods", "town", "hilltop", "slope") or self.dug_in(targets[0])
        need(
            covered or all(self.board.side(unit.hex, event["hex"]) == "crest" for unit in attackers),
            "an assault is on a target in cover",
        )
        answers = [
            one
            for one in self.before + self.after
            if (one.get("kind"), one.get("phase"), one["turn"]) == ("close_assault", self.phase, self.turn)
        ]
        self.mutual = any(
            set(one["units"]) & set(event["targets"]) and set(one["targets"]) & set(event["units"]) for one in answers
        )
        [unit] = attackers
        return unit.attack - self.at_start[unit][0] - sum(one.defence for one in targets), -self.dug_in(targets[0])

    def overrun(self, event, attackers, targets):
        self.drive_at(event, [unit for unit in attackers if not unit.carrier])
        return None, self.protection(targets[0])

    def counterattack(self, event, attackers, targets):
        self.check_counterattack(event, attackers, targets)
        return None, 0 if targets[0].carrier else self.protection(targets[0]) + self.dug_in(targets[0])


class DesertWar(Plotted):
    GAME, PACKAGE, VARIANT = "desert-war", "desert_war", "house"
    TERRAINS = {"clear": (12, 0), "sand": (2, 0), "rocks": (2, 0), "slope": (2, 1), "woods": (0.5, 0), "town": (1, 0)}
    TERRAINS |= {"water": (0.3, 0)}
    FEATURES, SUPPORT = ("stream", "crest", "ridge"), ({"artillery": ["105 mm howitzer"]}, {"smoke": 2})
    FORCES = (
        [
            "Crusader",
            "Stuart",
            "Grant",
            "British Infantry",
            "British Infantry",
            "3-inch mortar",
            "2-pounder",
            "Carrier",
        ],
        ["Panzer III", "Panzer IV", "German Infantry", "German Infantry", "PaK 38", "SdKfz 251", "German Truck"],
    )
    ARMED = {name: {"attack": 2, "weapon": "R", "range": 10} for name in ("Carrier", "SdKfz 251")}

    def was_ready(self, unit):
        return not (self.at_start.get(unit, (0,))[0] or unit.carrier)

    def smoked(self, place):
        return self.markers["smoke", place] > 0

    def sees(self, one, other):
        """A unit sees out of its own cloud, and into another's from three hexes."""
        if not super().sees(one, other):
            return False
        for line in self.board.ways(one, other):
            way = [place for place in line if place in self.board.terrain]
            between = list(dropwhile(self.smoked, way)) if self.smoked(one) else way[1:]
            if self.smoked(other) and self.board.range(one, other) <= 3:
                between = list(dropwhile(self.smoked, reversed(between)))
            if any(self.smoked(place) and place != other for place in between):
                return False
        return True

    def smoke(self, event):
        side, gun = event["side"], self.units.get(event["unit"])
        if gun:
            need(
                gun.weapon == "H" and not gun.did["fired"] and not gun.shaken,
                "only H weapons that have not fired lay smoke",
            )
            need(not gun.hex or self.board.range(gun.hex, event["hex"]) <= gun.range, "the target is in range")
            gun.did["fired"] = 1
        else:
            self.markers[side, "missions"] += 1
            need(
                self.markers[side, "missions"] <= self.document[side].get("smoke", 0),
                "no more smoke than the scenario gives",
            )
        need(self.observed(event["hex"], side), "smoke is laid on a hex that is seen")
        if event["outcome"] == "on_target":
            laid = {one["hex"] for one in self.after if one.get("kind") == "smoke" and not one["gone"]}
            need(
                all(self.smoked(near) or near in laid for near in [event["hex"], *self.board.around(event["hex"])]),
                "smoke covers seven hexes",
            )

    def status(self, event):
        unit = self.units[event["unit"]]
        need(unit.shaken or not event["shaken"], "a unit's state follows from the results")
        need(event["shaken"] or not unit.did["disrupted"], "a disrupted unit misses a turn")
        unit.shaken = event["shaken"]

    def suffer(self, unit, result, kind):
        assaulted = kind == "close_assault"
        if result == "X" or (result == "D" and (unit.shaken or (assaulted and not unit.movement))):
            self.doomed.add(unit)
            return "destroyed"
        if result == "D":
            unit.shaken, unit.did["disrupted"], unit.did["must_retreat"] = 1, 1, int(assaulted)
        return "disrupted" if result == "D" else "no_effect"

    def crossfire(self, attackers, target):
        """Whether two lines enter by sides that are not next to each other, wherever a corner is taken to be."""
        entries = [
            {way[-2] for way in self.board.ways(unit.hex, target.hex)} for unit in attackers if unit.weapon in "AM"
        ]
        apart = (all(self.board.range(a, b) > 1 for a in one for b in other) for one, other in combinations(entries, 2))
        return target.kind in ARMOUR and any(apart)

    def column(self, attackers, target, bonus=0):
        total = 0
        for unit in attackers:
            if target.kind in ARMOUR or unit.weapon not in "AM":
                strength = self.against(unit, unit.attack, target) + bonus
            else:
                need(unit.weapon == "M", "A weapons cannot fire at soft targets")
                strength = 9 if float(unit.calibre) >= 87 else 7 if unit.calibre >= 75 else min(unit.attack, 5)
            total += self.attenuated(unit, strength, target)
        cover = {row["terrain"]: row["defence"] for row in table(self.PACKAGE, "cover")}
        extra = cover.get(self.board.terrain[target.hex], 0) + cover["entrenchment"] * self.dug_in(target)
        return (
            total
            - target.defence
            - (extra or 2 * (self.smoked(target.hex) and any(unit.weapon != "H" for unit in attackers)))
        )

    def fire(self, event, attackers, targets):
        [target] = targets
        need(not target.carrier, "a passenger is no target")
        self.check_sight(attackers, target)
        return self.column(attackers, target, self.crossfire(attackers, target)), 0

    def indirect_fire(self, event, attackers, targets):
        need(all(unit.weapon == "H" for unit in attackers), "only H weapons fire indirectly")
        need(self.observed(event["hex"], event["side"]), "indirect fire needs an observer")
        return self.column(attackers, targets[0]), 0

    def check_assault(self, event, attackers):
        self.check_contact(event, attackers, ("infantry",))
        terrain = self.board.terrain[event["hex"]]
        for unit in attackers:
            side = self.board.side(unit.hex, event["hex"])
            need(side != "stream", "no assault crosses a stream")
            need(
                self.dug_in(unit) or (terrain != "clear" and (terrain != "slope" or side == "crest")),
                "an assault is on a target in cover",
            )

    def close_assault(self, event, attackers, targets):
        self.check_assault(event, attackers)
        need(not any(unit.kind in ARMOUR for unit in targets), "this assault is on soft targets")
        return sum(unit.attack for unit in attackers) - sum(unit.defence for unit in targets) - self.dug_in(
            targets[0]
        ), 0

    def assault_on_armour(self, event, attackers, targets):
        self.check_assault(event, attackers)
        need(all(unit.kind in ARMOUR for unit in targets), "this assault is on hard targets")
        return len(attackers) - 3, 0

    def overrun(self, event, attackers, targets):
        self.drive_at(event, attackers)
        need(set(targets) == set(self.stack(event["hex"])), "the whole stack defends")
        need(not any(unit.kind in ARMOUR for unit in targets), "an overrun is on soft targets")
        rows = table(self.PACKAGE, "overrun") + table(self.PACKAGE, "added_overrun")
        return rows[len(targets) - 1][f"by_{len(attackers)}"], 0

    def counterattack(self, event, attackers, targets):
        self.check_counterattack(event, attackers, targets)
        need(all(unit.kind == "infantry" for unit in attackers), "only infantry counterattack")
        return None, 0
