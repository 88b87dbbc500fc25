"""The loop as a job: compiled and interpreted alike, the same on any executor, and true to the game's procedures."""

import pickle
from dataclasses import replace

import cloudpickle
import numpy as np
import pytest

from simlab.battle.strip.build import _attack_tables
from simlab.battle.strip.records import STRENGTH_SCALE
from simlab.battle.strip.rule import interpret
from simlab.battle.strip.tables import AttackTables
from simlab.core.errors import SimlabError
from simlab.core.executors import Task, Threads, run_task
from simlab.core.rules import replay_trial
from simlab.core.sampling import Sampler
from simlab.games import SHIPPED, find_game, find_variant, game_names
from simlab.games.follow_up import follow_up
from simlab.games.panzerblitz.battle import PanzerBlitzRules
from simlab.model.new_rules import Between, Change, NewRule
from simlab.model.plans import Planner, plan
from simlab.model.sweeps import Sweep, examples
from tests.battle.conftest import AIMED_FIRE, Fought, shipped
from tests.battle.tabletop import hexes_of, job_of
from tests.oracles.sampling import agrees

GAMES = [game for game in map(find_game, game_names()) if any(one.name == "battle" for one in game.procedures)]
BATTLE_SWITCHES = [
    (game.name, name)
    for game in GAMES
    for name, switch in game.switches.items()
    if switch.battle and (name not in ("losses", "recovery") or game.name == "salt-road")  # it alone has stacks
]
TANKS = {"red": "3x T-34c, Rifle company", "blue": "2x Panzer IV"}
ONE_SHOT = {"turns": 1, "first": "red", "doctrine": "hold"}


def example_plans(variant):
    return [one for sweep in examples([variant], "battle") for one in sweep]


def with_rule(variant, rule):
    return replace(variant, new_rules=(rule,), values={**variant.values, rule.name: True})


@pytest.mark.parametrize("game", [game.name for game in GAMES])
def test_compiled_trials_are_those_of_the_same_code_in_python(game):
    for preset in find_game(game).presets:
        for one in example_plans(shipped(game, preset)):
            job, record = one.legal(), np.empty(12, np.int32)
            assert np.array_equal(job.rule.roller(job)(5, 1020, 1032, record), interpret(job, 5, range(1020, 1032)))
            assert replay_trial(job, 5, 1031).outcome == job.outcomes[record[-1]]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "name"), BATTLE_SWITCHES)
def test_each_switch_that_only_shows_in_play_moves_a_battle(game, name):
    switch = find_game(game).switches[name]
    for preset in find_game(game).presets:
        variant = shipped(game, preset)
        for other in {switch.on, switch.off, *switch.alternatives} - {variant.values[name]}:
            for before, after in zip(
                example_plans(variant), example_plans(shipped(game, preset, **{name: other})), strict=True
            ):
                if before.job != after.job:
                    assert name in before.used
                    if not np.array_equal(*Sampler(1000).roll([before.job, after.job]).values()):
                        return
    assert moves_a_battle_on_a_map(game, name), f"{name} moves no example"


def moves_a_battle_on_a_map(game, name):
    """With forces that crowd a road, and a ridge where the game has coloured hexsides."""
    variant, switch = shipped(game), find_game(game).switches[name]
    roster = variant.roster()
    force = ", ".join(f"3x {roster.label(one)}" for one in roster.units[:: 1 + len(roster.units) // 5])
    ridge = {"brown": " ".join(f"{column:02}06/{column:02}07" for column in range(1, 6))} if name == "sight" else {}
    woods = {"woods": " ".join(f"{column:02}08" for column in range(1, 10))} if ridge else {}  # with no green sides
    ground = hexes_of(terrain=woods, roads=" ".join(f"05{row:02}" for row in range(1, 13)), sides=ridge)
    others = {switch.on, switch.off, *switch.alternatives} - {variant.values[name]}
    jobs = [
        job_of(one, {"0101..0903": force}, {"0110..0912": force}, ground, ("basic", "random"))
        for one in (variant, *(shipped(game, **{name: other}) for other in others))
    ]
    return len({tuple(tally) for tally in Sampler(50).roll(jobs).values()}) > 1


@pytest.mark.parametrize("game", [game.name for game in GAMES if game.name in SHIPPED])
def test_every_input_that_battle_rules_give_is_one_that_some_procedure_takes(game, monkeypatch):
    given, plan_call = set(), AttackTables.plan
    monkeypatch.setattr(
        AttackTables, "plan", lambda self, call, *more: given.update(call.inputs) or plan_call(self, call, *more)
    )
    example_plans(find_variant(game))
    assert given - {name for one in find_game(game).procedures for name in one.inputs} == set()


def test_counts_do_not_depend_on_threads():
    job = Planner(shipped("panzerblitz"), "battle").plan(TANKS).legal()
    tallies = [Sampler(3000, 9, Threads(threads)).roll([job])[job].tolist() for threads in (1, 2, 5)]
    assert tallies[0] == tallies[1] == tallies[2]


def test_a_job_does_not_depend_on_what_was_planned_before():
    seasoned, fresh = (Planner(find_variant("panzerblitz"), "battle") for _ in range(2))
    seasoned.plan({"red": "Panzer IV, SMG platoon", "blue": "SU-85, T-34c", "range": 3})
    first, second = seasoned.plan(TANKS), fresh.plan(TANKS)
    assert (first.job, first.job.digest(), first.used) == (second.job, second.job.digest(), second.used)


def test_the_digest_changes_with_any_input_or_cell():
    variant = shipped("panzerblitz")
    changes = ({}, {"turns": 5}, {"first": "red"}, {"blue_break_off": 50}, {"blue_terrain": "woods"}, {"blue_mines": 5})
    jobs = [Planner(variant, "battle").plan(TANKS | change).legal() for change in changes]
    jobs.append(Planner(variant.with_edits("crt", {("3-1", 6): "D"}), "battle").plan(TANKS).legal())
    assert len({job.digest() for job in jobs}) == len(jobs)


def test_battles_that_differ_only_in_the_scale_of_their_points_are_not_one_job(aimed_fire):
    dearer = aimed_fire.with_edits("roster", {"Archer": {"cost": 2}})
    cheap, dear = (Fought(variant, 10, red="Archer", blue="Archer") for variant in (aimed_fire, dearer))
    assert cheap.job != dear.job
    assert (cheap.summary.points, dear.summary.points) == ((1, 1), (2, 2))


def test_a_job_survives_being_sent_to_a_worker(aimed_fire):
    task = Task(Planner(aimed_fire, "battle").plan({"red": "3x Archer", "blue": "2x Archer"}).legal(), 1, 0, 200)
    assert np.array_equal(run_task(pickle.loads(cloudpickle.dumps(task))), run_task(task))


@pytest.mark.parametrize(
    ("preset", "rules", "attackers", "target", "distance"),
    [
        ("pb2", {}, "T-34c, SU-85", "Jagdtiger", 3),
        ("pb2", {}, "3x Rifle company, 2x Guards company", "Rifle platoon", 3),
        ("original", {}, "2x T-34c, 2x SU-85", "Jagdtiger", 6),
        ("original", {"fractions": "kept"}, "45 mm anti-tank gun, 57 mm anti-tank gun", "German Truck", 2),
    ],
)
def test_a_combined_attack_is_the_one_that_odds_plans(preset, rules, attackers, target, distance):
    variant = shipped("panzerblitz", preset, **rules)
    expected = plan(variant, "fire", attackers=attackers, target=target, range=distance)
    field = (
        Planner(variant, "battle").plan({"red": attackers, "blue": f"{target}, Panther", "range": distance}).job.setup
    )
    strength, names, field = expected.crt_read.attack * STRENGTH_SCALE, field.script.names, field.in_python()
    firer, victim = field.pieces[0], field.pieces[-1 if "Panther" in names[-2] else -2]
    shot = field.shots[field.shot_at[firer.first_row + victim.first_column + field.band_at[firer.bands + distance]]]
    step = [one for one in field.strength_steps[shot.first_step : shot.last_step + 1] if one.strength <= strength][-1]
    assert field.words[step.attack] == expected.job


@pytest.mark.parametrize("preset", ["pb2", "original"])
@pytest.mark.slow
def test_the_short_cuts_in_planning_change_no_count(preset):
    """Under a book of its own, as with a plugin, every range and every condition of a target is planned in full."""
    game = find_game("panzerblitz")
    in_full = find_variant(replace(game, book=type("Mine", (game.book,), {})), preset)
    situation = {
        "red": "SU-152, T-34c, Engineer company",
        "blue": "Lynx, SMG platoon",
        "range": 3,
        "doctrine": "assault",
    }
    quick, full = (
        Fought(one, 2000, blue_terrain="slope", **situation) for one in (shipped("panzerblitz", preset), in_full)
    )
    assert quick.tally.tolist() == full.tally.tolist()
    assert quick.plan.used == full.plan.used


def test_units_too_weak_to_attack_alone_still_combine(write):
    game = AIMED_FIRE.replace("combined_attacks = false", 'too_weak = "illegal"').replace("roll, 1, 20", "roll, 3, 20")
    variant = find_variant(write("weak.toml", game))
    assert Fought(variant, red="2x Archer", blue="Prince", **ONE_SHOT).red == 0
    assert agrees(Fought(variant, red="3x Archer", blue="Prince", **ONE_SHOT).counts, [0.05, 0, 0.95])


def test_a_new_rule_reaches_battles_at_just_the_ranges_that_it_names():
    rule = NewRule("sweet_spot", ("fire",), when={"range": (Between(2, 2),)}, changes={"shift": Change(9)})
    variant, duel = with_rule(shipped("panzerblitz", "original"), rule), {"red": "T-34c", "blue": "Tiger II"} | ONE_SHOT
    assert Fought(variant, range=2, **duel).red == 4000
    assert Fought(variant, range=3, **duel).red == Fought(variant, range=1, **duel).red == 0
    assert "sweet_spot" in Fought(variant, range=2, **duel).plan.book.fired


def saved_on_a_high_roll(dice, setup, outcome):
    return 0 if dice.roll(2) == 2 else outcome


def never_an_outcome(dice, setup, outcome):
    return 99 if dice.roll(1000) == 1 else outcome


def extended(step):
    game = find_game("panzerblitz")
    fire = game.procedure("fire")
    changed = replace(fire, prepare=lambda situation, book: follow_up(fire.prepare(situation, book), step))
    game = replace(game, procedures=tuple(changed if one is fire else one for one in game.procedures))
    return find_variant(game, "original")


def test_a_plugins_own_roll_is_rolled_in_battles():
    fought = Fought(extended(saved_on_a_high_roll), red="Panther", blue="Puma", range=6, **ONE_SHOT)
    assert agrees(fought.counts, [0.5, 0, 0.5])


def test_a_rule_that_gives_no_outcome_is_an_error():
    with pytest.raises(SimlabError, match="never_an_outcome"):
        Fought(extended(never_an_outcome), red="Panther", blue="Puma", range=6, **ONE_SHOT)


def test_stand_ins_are_those_that_the_battle_read():
    assert Fought("panzerblitz", 1, **TANKS).plan.stand_ins == []
    assert Fought("panzerblitz", 1, red="SMG company, Soviet Truck", blue="Lynx").plan.stand_ins == ["loading_movement"]
    assert {"crt", "panic_percent", "roster"} <= set(
        Fought("panzer44", 1, red="Sherman", blue="Panther").plan.stand_ins
    )


def test_a_condition_may_be_an_input_that_only_one_variant_has(write):
    rule = '[[new_rule]]\nname = "flank_shots"\nwhen = { flank = true }\nmodifier = -1'
    write("flank.toml", f'format = 1\ngame = "panzerblitz"\n[inputs]\nflank = false\n{rule}')
    variants = [find_variant("panzerblitz", name) for name in ("pb2", "flank.toml")]
    duel = {"red": "T-34c", "blue": "Panther", "range": 2, **ONE_SHOT, "condition": "flank", "frequency": 0.5}
    jobs = [one.legal() for one in Sweep(variants, "battle", duel)]
    tallies = Sampler(20_000).roll(jobs)
    assert tallies[jobs[0]][0] == 0  # 2-1 cannot kill a fresh unit, but with -1 it does on a 1
    assert agrees([tallies[jobs[1]][0], tallies[jobs[1]][1:3].sum()], [1 / 12, 11 / 12])


@pytest.mark.parametrize("preset", ["original", "pb2"])
def test_the_short_cuts_of_a_plain_game_change_no_table(preset, monkeypatch):
    red = "T-34c, SU-152, Engineer company, Cavalry, 82 mm mortar, Soviet Halftrack, 45 mm anti-tank gun"
    blue = "Panther, Wespe, Rifle platoon, SMG platoon, 20 mm quad flak, German Truck, Puma"
    found = []
    for plain in (True, False):
        monkeypatch.setattr(PanzerBlitzRules, "PLAIN_SHARES", plain)
        _attack_tables.cache_clear()
        planner, asked = Planner(shipped("panzerblitz", preset), "battle"), {"red": red, "blue": blue, "riders": True}
        plans = [planner.plan(asked | more) for more in ({"terrain": "woods"}, {"blue_terrain": "town", "sight": 3})]
        found.append([(plan.job, plan.used) for plan in plans])
    _attack_tables.cache_clear()
    assert found[0] == found[1]
