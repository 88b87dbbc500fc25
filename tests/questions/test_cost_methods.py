"""The methods behind point costs, on made-up scores whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from simlab.games.panzerblitz.counters import Counter
from simlab.questions.breakeven.compute import crossing
from simlab.questions.breakeven.contests import force_of
from simlab.questions.costs import wording
from simlab.questions.costs.arena import Fought
from simlab.questions.costs.dependence import together
from simlab.questions.costs.fit import fit, near_nothing
from simlab.questions.costs.forces import Draw, Escort, Recipe, Recruiter, draw_up, recipe, within
from simlab.questions.costs.formula import fit_formula, suspects
from simlab.questions.costs.market import cycles, equilibrium
from simlab.questions.costs.pricing import handicap, is_held

PRICES = np.array([3.0, 7.0, 10.0, 24.0, 55.0])
EVERY = np.ones(len(PRICES), bool)


def match_ups(rng, count):
    draws = [
        Draw(Recruiter((0, 1, 2, 3, 4)).force(at % 5, rng), recipe([(at + 1 + at // 5 % 4) % 5], rng), 0, handicap(rng))
        for at in range(count)
    ]
    return np.array([draw_up(draw, PRICES, 8, 80) for draw in draws])


def scored(counts, prices, misfit=0.0):
    points = counts @ prices
    return Fought(counts, expit(5 * np.log(points[:, 0] / points[:, 1]) + misfit))


def test_the_remainder_favours_neither_side_whichever_is_named_first():
    rng = np.random.default_rng(1)
    for one, other in (([4], [3]), ([3], [4]), ([0, 4], [2, 3]), ([4], [0])):
        draws = [Draw(recipe(one, rng), recipe(other, rng), 0) for _ in range(1000)]
        points = np.array([draw_up(draw, PRICES, 8, 80) for draw in draws]) @ PRICES
        lead = points[:, 0] - points[:, 1]
        assert abs(lead.mean()) < 4 * lead.std() / 1000**0.5
        assert 0 < np.abs(lead).max() < PRICES[one + other].min()


def test_a_force_is_never_empty_nor_a_horde():
    rng = np.random.default_rng(1)
    counts = draw_up(Draw(recipe([0], rng), recipe([1], rng), 0), np.array([0.001, 1000.0]), 8, 80)
    assert counts.tolist() == [[80, 0], [0, 1]]


def test_the_fit_finds_the_prices_and_the_steepness_from_a_poor_start():
    found = fit(scored(match_ups(np.random.default_rng(1), 400), PRICES), np.full(5, 10.0), pull=1e-6)
    assert found.logs.anchored(EVERY, PRICES.sum()).estimates()[0] == pytest.approx(PRICES, rel=0.002)
    assert found.steepness == pytest.approx(5, rel=0.01)


def test_intervals_cover_when_the_model_misfits_and_pairing_narrows_a_change():
    rng = np.random.default_rng(1)
    pool, raised = match_ups(rng, 2000), PRICES * [1, 1, 1.1, 1, 1]
    covered, reaches = [], []
    for _ in range(120):
        counts, misfit = pool[rng.integers(len(pool), size=150)], rng.normal(0, 0.7, 150)
        before, after = (fit(scored(counts, one, misfit), PRICES).logs.anchored(EVERY, 1) for one in (PRICES, raised))
        _, low, high = before.estimates()
        covered += list((low < PRICES / PRICES.sum()) & (PRICES / PRICES.sum() < high))
        reaches.append(after.over(before).reach[2] / before.reach[2])
    assert 0.92 < np.mean(covered) < 0.985
    assert np.mean(reaches) < 0.5


def test_a_unit_that_always_loses_is_not_held():
    counts = match_ups(np.random.default_rng(1), 300)
    counts = counts[counts[:, 0, 0] == 0]
    found = fit(scored(counts, PRICES * [1e-6, 1, 1, 1, 1]), PRICES)
    assert is_held(found).tolist() == [False, True, True, True, True]


def test_the_equilibrium_of_weighted_rock_paper_scissors():
    """Each is played in proportion to the margin between the other two. A fourth that loses to all is never played."""
    lead = np.array([[0, 0.3, -0.2, 0.1], [-0.3, 0, 0.15, 0.1], [0.2, -0.15, 0, 0.1], [-0.1, -0.1, -0.1, 0]])
    assert equilibrium(0.5 + lead) == pytest.approx(np.array([0.15, 0.2, 0.3, 0]) / 0.65)
    assert cycles(0.5 + lead) == [(0, 1, 2)]
    assert cycles(0.5 + np.triu(abs(lead)) - np.tril(abs(lead))) == []


@pytest.mark.parametrize(
    ("form", "price", "text"),
    [
        ("sum", lambda unit: 5 + 2 * unit.attack + 0.5 * unit.defence, "=5+2*B2+0.5*C2"),
        ("product", lambda unit: 3 * unit.attack**0.5 * (1.5 if unit.weapon == "A" else 1), '=3*B2^0.5*1.5^(D2="A")'),
    ],
)
def test_a_planted_formula_is_found(form, price, text):
    ratings = np.random.default_rng(1).integers(1, 20, (20, 4)).tolist()
    units = [Counter.from_ratings(f"tank:{a}-{'AHI'[a % 3]}-{r}-{d}-{m}") for a, r, d, m in ratings]
    formula, error = fit_formula(units, np.array([price(unit) for unit in units]), form)
    assert formula.text({"attack": "B2", "defence": "C2", "weapon": "D2"}) == text
    assert formula.prices(units) == pytest.approx([price(unit) for unit in units])
    assert error < 1e-6


def test_a_formula_claims_no_skill_at_prices_that_ignore_the_ratings():
    rng = np.random.default_rng(1)
    units = [Counter.from_ratings(f"tank:{a}-A-{r}-{d}-{m}") for a, r, d, m in rng.integers(1, 20, (12, 4))]
    prices = np.exp(rng.normal(3, 0.5, 12))
    formula, error = fit_formula(units, prices, "product")
    assert error > np.abs(formula.prices(units) / prices - 1).mean()


def test_a_formula_never_makes_a_better_unit_cheaper_unless_the_rating_is_known_to_hurt():
    ratings = np.random.default_rng(1).integers(1, 20, (20, 4)).tolist()
    units = [Counter.from_ratings(f"tank:{a}-A-{r}-{d}-{m}") for a, r, d, m in ratings]
    prices = np.array([unit.attack**0.6 * unit.range**0.1 * unit.defence**-0.3 for unit in units])
    assert "defence" in suspects(units, prices) and "attack" not in suspects(units, prices)
    for form in ("sum", "product"):
        formula, _ = fit_formula(units, prices, form)
        assert min(formula.weights[1:]) > 0 and {"attack", "range"} <= {term.rating for term in formula.terms}
    assert fit_formula(units, prices, "product", ["defence"])[0].text() == "1 * attack^0.6 * range^0.1 * defence^-0.3"


def test_a_pair_that_is_planted_to_be_worth_more_together_is_found_alone():
    rng = np.random.default_rng(1)
    counts = match_ups(rng, 1500)
    both = (counts[:, :, 1] > 0) & (counts[:, :, 3] > 0)
    fought = scored(counts, PRICES, 5 * np.log(1.2) * (both[:, 0] * 1.0 - both[:, 1]) + rng.normal(0, 0.5, 1500))
    best = together(fought, fit(fought, PRICES), "abcde").query("clear and gain > 0")
    assert best[["first", "second"]].to_numpy().tolist() == [["b", "d"]]
    assert best["gain"][0] == pytest.approx(0.2, abs=0.05)
    plain = scored(counts, PRICES, rng.normal(0, 0.5, 1500))
    assert not together(plain, fit(plain, PRICES), "abcde")["clear"].any()


def test_a_unit_that_is_worth_nothing_gets_an_interval_from_nothing():
    rng = np.random.default_rng(1)
    counts = match_ups(rng, 600)
    fought = scored(counts[counts[:, :, 1:].any(axis=2).all(axis=1)], PRICES * [1e-9, 1, 1, 1, 1])
    fought = fought._replace(scores=fought.scores + rng.normal(0, 0.1, len(fought.scores)))
    found = fit(fought, PRICES)
    _, low, high = np.exp(found.logs.anchored(EVERY, 96).values[0]) * np.array(near_nothing(fought, found, 0))
    assert low == 0 < high < 0.5


def test_transport_comes_in_proportion_to_its_load_and_a_list_keeps_within_its_limit():
    rng, recruiter = np.random.default_rng(1), Recruiter((1, 2, 3, 4), {0: (2,)})
    for _ in range(50):
        wanted = recruiter.force(0, rng, 0)
        trucks, _, guns, *others = within(wanted, PRICES, 300, 99)
        assert others == [0, 0] and 0.4 * guns <= trucks <= 1.2 * guns
        assert 300 - PRICES[2] - 2 * PRICES[0] < 3 * trucks + 10 * guns <= 300
    assert 3 <= within(wanted, PRICES, 300, 5).sum() <= 5
    assert within(wanted._replace(escorts=(Escort(0, 2, 1.0),)), PRICES, 11, 5).tolist() == [0, 0, 1, 0, 0]


def test_a_gun_is_always_towed_and_the_remainder_is_never_spent_on_trucks():
    rng, recruiter = np.random.default_rng(1), Recruiter((1, 2, 3, 4), {0: (3, 4)}, towed=frozenset({4}))
    forces = [
        draw_up(Draw(recruiter.force(kind, rng, 0), recipe([1], rng), 0), PRICES, 16, 64)[0] for kind in [3, 4] * 200
    ]
    walkers, guns = np.array(forces[::2]), np.array(forces[1::2])
    assert (guns[:, 0] >= guns[:, 4] // 2).all() and (guns[:, 0] <= np.ceil(1.1 * guns[:, 4])).all()
    assert (walkers[:, 0] > 0).mean() == pytest.approx(0.5, abs=0.12)


def test_escorts_never_overfill_a_force():
    rng, recruiter = np.random.default_rng(1), Recruiter((1, 2, 3, 4), {0: (1, 2)}, towed=frozenset({1, 2}))
    draws = (Draw(recruiter.force(1, rng), recipe([4], rng), 0) for _ in range(300))
    sizes = [draw_up(draw, PRICES, 9, 10)[0].sum() for draw in draws]
    assert (min(sizes) > 0, max(sizes)) == (True, 10)


def test_a_kind_at_a_hundredth_of_the_price_gets_a_tenth_of_the_points():
    cheap, dear = Recipe((0, 1), (0.5, 0.5), (0.5, 0.5)).lots(np.array([1.0, 100.0]))
    assert (cheap.share, dear.share) == pytest.approx((1 / 11, 10 / 11))


def test_break_even_keeps_a_pattern_and_interpolates():
    tank, truck = Counter.from_ratings("tank:1-A-1-1-1"), Counter.from_ratings("truck:0-I-0-1-1")
    assert force_of((truck, tank, tank), 1) == (tank,)
    assert force_of((truck, tank, tank), 6) == (tank,) * 4 + (truck,) * 2
    assert crossing([3, 4, 5], np.array([0.1, 0.4, 0.8])) == pytest.approx(4.25)
    assert np.isnan(crossing([3, 4], np.array([0.5, 0.5])))


@pytest.mark.parametrize(("error", "printed"), [(0.3, True), (0.8, False)])
def test_a_formula_that_misses_by_over_half_is_not_offered(error, printed):
    best = {"formula": "2 * range", "error": error, "cells": "range in H2", "spreadsheet": "=2*H2"}
    words = " ".join(wording._formulas(pd.DataFrame([best]), pd.DataFrame({"listed": [4.0], "fair": [5.0]})))
    assert ("2 * range" in words, "=2*H2" in words, f"{error:.0%}" in words) == (printed, printed, True)
