"""A mix of battles on maps: kinds of ground and missions, fought by players."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from simlab.battle.job import map_job
from simlab.battle.map_rules import MapRules, rules_for
from simlab.battle.rules import Stance
from simlab.battle.survey import survey
from simlab.battle.terms import AFIELD
from simlab.core.errors import SimlabError
from simlab.core.names import fold, in_folder, pick
from simlab.core.rules import Job
from simlab.hexmap.faults import Faults
from simlab.hexmap.kinds import kind_of
from simlab.hexmap.map import HexMap
from simlab.model.plans import Planner
from simlab.model.sweeps import spread
from simlab.model.units import Unit
from simlab.model.variant import Variant
from simlab.players import DEFAULT_PLAYER, PLAYERS
from simlab.questions.costs.forces import Recruiter
from simlab.questions.costs.mix import MOST_SIZE, OPTIONS, Battle, Mix, Stager, whole
from simlab.scenario.checks import fit_map
from simlab.scenario.generated import ground_of, map_table
from simlab.scenario.ground import GENERATED
from simlab.scenario.missions import MISSIONS, Stage
from simlab.words import counted, listed

SIZE, SWARM = 14, 4
GROUNDS = {"open": 0.3, "mixed": 1.0, "close": 2.2}
"""Each kind of generated ground, and how many times the usual woods, towns and dunes it has."""
MAPS_A_GROUND, COLUMNS, ROWS = 4, 22, 12
MOST_MAPS, MOST_TURNS = 24, 100
INPUTS = ("ground", "mission", "player", "turns", "layout", "legend")
USUAL_PLAYERS = (DEFAULT_PLAYER, "basic")
LEAST_ROOM = 4


@dataclass(frozen=True)
class MapMix(Mix):
    """`stages` has each setting's maps, with its mission laid out on them."""

    stages: Mapping[tuple[str, str], Sequence[Stage]]
    generated: bool

    ON_MAP, TRIALS = True, 1

    def describe(self) -> list[str]:
        grounds, every = self.axes["ground"], [stage for stages in self.stages.values() for stage in stages]
        maps = f"{counted(len(grounds) * MAPS_A_GROUND, 'generated map')} of {listed(grounds)} ground"
        turns = " to ".join(map(str, sorted({end(stage.turns for stage in every) for end in (min, max)})))
        missions = listed(f"{name} ({MISSIONS[name]})" for name in self.axes["mission"])
        return [
            f"The battles are on {maps if self.generated else listed(grounds)}, for {turns} turns, "
            f"between {self.styles[0]} players.",
            f"The missions come equally often: {missions}."
            if len(self.axes["mission"]) > 1
            else f"The mission is {missions}.",
            "The forces play it from both sides, and the one with more victory points in all wins the match.",
        ]

    def stager(self, variant: Variant, roster: Sequence[Unit], foreign: Sequence[str]) -> Stager:
        return _MapStager(variant, self)

    def recruiter(self, variant: Variant, units: Sequence[Unit]) -> Recruiter:
        """Transport comes with units that it can carry. Others that cannot fight go with any artillery."""
        rules, fighters = rules_for(variant), tuple(at for at, unit in enumerate(units) if unit.armed)
        guns = tuple(at for at in fighters if rules.fires_indirectly(units[at]))
        loads = {
            at: tuple(one for one in fighters if rules.seat(unit, units[one], False)) for at, unit in enumerate(units)
        }
        helpers = {
            at: fighters if rules.map_ratings(unit).fort else guns or fighters
            for at, unit in enumerate(units)
            if not (unit.armed or loads[at])
        }
        towed = frozenset(at for at in fighters if not _speed(rules, units[at]))
        return Recruiter(fighters, {at: carried for at, carried in loads.items() if carried}, helpers, towed)


def _speed(rules: MapRules, unit: Unit) -> int:
    profile = rules.profile(Stance(unit, 0, 0, AFIELD, False, rules.ground_of(rules.open_ground, 0), False))
    return profile.movement + profile.second_movement


class _MapStager(Stager):
    def __init__(self, variant: Variant, mix: MapMix) -> None:
        super().__init__(variant)
        self._mix, self._surveyed = mix, set[Unit]()

    def job(self, battle: Battle, style: str) -> Job:
        stages = self._mix.stages[battle.setting["ground"], battle.setting["mission"]]
        units = {unit for unit, _ in groupby(battle.red + battle.blue)}
        worth = battle.worth or dict.fromkeys(units, 1.0)
        scenario = stages[battle.site % len(stages)].scenario(battle.red, battle.blue, worth)
        if not units <= self._surveyed:  # what a battle reads follows from its units, so each is surveyed once
            self._surveyed |= units
            survey(scenario, book := Planner(self.variant, "battle").open_book())
            self._note(book)
        return map_job(scenario, self.variant, [PLAYERS[style]] * 2)


def map_mix(
    variants: Sequence[Variant],
    units: Sequence[Unit],
    maps: str | PathLike[str] | Sequence[str | PathLike[str]],
    inputs: Mapping[str, Any],
    size: object,
    folder: Path,
) -> Mix:
    """The mix for those units on `maps`, which are files in `folder`, or "generated"."""
    rules, given = [rules_for(variant) for variant in variants], _own_inputs(variants[0], inputs)
    names = [str(one) for one in spread("map", maps)]
    if generated := any(fold(name) == GENERATED for name in names):
        if len(names) > 1 or given.keys() & {"layout", "legend"}:
            raise SimlabError("Generated maps stand alone. Leave out any other map, and layout and legend.")
        grounds = {name: _generated(rules[0], GROUNDS[name]) for name in _chosen(given, "ground", GROUNDS)}
    else:
        grounds = _from_files(names, given, folder)
    turns = whole("turns", given["turns"], 1, MOST_TURNS) if "turns" in given else None
    missions = _chosen(given, "mission", MISSIONS)
    fitted = {name: [_fitted(one, rules) for one in its] for name, its in grounds.items()}
    stages = {(name, one): [Stage(it, one, turns) for it in its] for name, its in fitted.items() for one in missions}
    room, tightest = min(
        (_room(stage, units, own), stage.ground.source) for its in stages.values() for stage in its for own in rules
    )
    usual = max(2, min(SIZE, room // 2)) if size is None else whole("size", size, 2, MOST_SIZE)
    if room < max(LEAST_ROOM, 2 * usual):
        raise SimlabError(
            f"{tightest} has room to set up only {counted(room, 'unit')} a side, and twice the size is needed. "
            "Use a smaller size, or a map with more open ground at its ends."
        )
    players = _chosen({"player": USUAL_PLAYERS} | given, "player", PLAYERS)
    axes = {"ground": list(grounds), "mission": missions}
    return MapMix(axes, tuple(players), usual, min(room, SWARM * usual), room, stages, generated)


def _own_inputs(variant: Variant, inputs: Mapping[str, Any]) -> dict[str, Any]:
    of_strip, given = ("doctrine", *variant.game.procedure("battle").inputs), {}
    for typed, value in inputs.items():
        if (name := pick("input", typed, [*INPUTS, *OPTIONS, *of_strip])) not in INPUTS:
            hint = f"On a map, choose among {listed(INPUTS[:4])}." if name in of_strip else "Leave it out."
            raise SimlabError(f"{name} does not apply here. {hint}")
        given[name] = value
    return given


def _chosen(given: Mapping[str, Any], name: str, known: Mapping[str, Any]) -> list[str]:
    return list(dict.fromkeys(pick(name, one, known) for one in spread(name, given.get(name, list(known)))))


def _generated(rules: MapRules, density: float) -> list[HexMap]:
    table = map_table(GENERATED, rules.terrains, columns=COLUMNS, rows=ROWS)
    shares = table.get("mix", {})
    mix = {
        name: one * (1 if kind_of(name) in ("slope", "hilltop", "swamp") else density) for name, one in shares.items()
    }
    first = list(GROUNDS.values()).index(density) * MAPS_A_GROUND + 1
    return [ground_of(table | {"mix": mix, "seed": seed}) for seed in range(first, first + MAPS_A_GROUND)]


def _from_files(names: Sequence[str], given: Mapping[str, Any], folder: Path) -> dict[str, list[HexMap]]:
    if "ground" in given:
        raise SimlabError("ground chooses among generated maps. With maps of your own, leave it out.")
    if len(names) > MOST_MAPS:
        raise SimlabError(f"That is {len(names)} maps, and the limit is {MOST_MAPS}. Name fewer.")
    legend = in_folder(folder, given["legend"]).as_posix() if "legend" in given else None
    short = len({Path(name).name for name in names}) == len(set(names))
    tables = {name: map_table(in_folder(folder, name), layout=given.get("layout"), legend=legend) for name in names}
    return {Path(name).name if short else name: [ground_of(table)] for name, table in tables.items()}


def _fitted(ground: HexMap, rules: Sequence[MapRules]) -> HexMap:
    faults = Faults(ground.source)
    for own in rules:
        ground = fit_map(ground, own, faults)
        faults.check()
    return ground


def _room(stage: Stage, units: Sequence[Unit], rules: MapRules) -> int:
    """How many units of any of these kinds can surely set up on either side."""
    ground = stage.ground
    firm = {name for name in ground.terrains if all(rules.may_stand(unit, name) for unit in units)}
    return rules.stacking(units) * min(sum(ground.terrain_at(at) in firm for at in zone.hexes) for zone in stage.zones)
