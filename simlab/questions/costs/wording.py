"""A roster's fair costs in words and in tables for people."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlab.questions.costs import tables
from simlab.questions.costs.arena import Effort
from simlab.questions.costs.compute import MOST_IN_A_ROUND_ROBIN_ON_MAPS, Meta, PriceLists
from simlab.questions.costs.on_maps import GROUNDS
from simlab.report.answer import Answer
from simlab.words import capital, listed, number, percent, percent_range, share, some

MOST_NAMED = 3
MOST_LISTED = 8
NOTABLE_CHANGE = 0.1
ROUGH_FORMULA = 0.5
TRY_MAPS = "A strip sees little worth in speed, transport or artillery. Add map=generated to fight on maps."

Frames = dict[str, pd.DataFrame]


def cost(value: float) -> str:
    """To about the precision that a fitted price has."""
    return (
        "" if np.isnan(value) else f"{value:.0f}" if value >= 20 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"
    )


def span(low: float, high: float) -> str:
    return "" if np.isnan(low) else f"{cost(low)} to {cost(high)}"


def change(share: float) -> str:
    return "" if np.isnan(share) else f"{share:+.0%}".replace("-0%", "0%").replace("+0%", "0%")


def change_span(low: float, high: float) -> str:
    if np.isnan(low):
        return ""
    return "no change seen" if max(abs(low), abs(high)) < tables.NO_CHANGE else f"{change(low)} to {change(high)}"


def chance_span(low: float, high: float) -> str:
    return percent_range(low, high, 0)


def effort(meta: Effort) -> str:
    rolled = f"{meta['battles']:,} battles and {meta['trials']:,} trials, seed {meta['seed']}."
    pilot = (
        f" Each had a pilot of {meta['pilot_trials']}, then up to {meta['most_trials']} trials where it was in doubt."
    )
    return rolled + pilot * bool(meta["pilot_trials"])


def idle_rules(names: Iterable[str]) -> list[str]:
    return [f"The new rule '{name}' never fired: no attack in these battles meets its conditions." for name in names]


def rows(frame: pd.DataFrame) -> Iterator[Any]:
    return iter(frame.itertuples(index=False))


def answer(lists: PriceLists) -> Answer[Meta]:
    frames, meta, called = dict(lists.frames), lists.meta, lists.meta["called"]
    first, *later = labels = meta["variants"]
    own = {label: {name: one[one["variant"] == label] for name, one in frames.items()} for label in labels}
    own = {label: {name: one for name, one in found.items() if len(one)} for label, found in own.items()}
    styles = [] if meta["on_map"] else meta["doctrines"]
    findings = [line for one in later for line in _moves(own[one]["moves"], called[first], called[one], styles)]
    views = {}
    for label, found in own.items():
        under, prefix = (f" under {called[label]}", f"Under {called[label]}: ") if later else ("", "")
        views[f"Fair costs{under}"] = _price_view(found["costs"], len(styles) > 1, found.get("depends"))
        findings += [prefix + line for line in _findings(found, meta)]
    for label in later:
        views[f"From {called[first]} to {called[label]}"] = _move_view(own[label]["moves"], len(styles) > 1)
    return Answer(
        kind="costs",
        title=f"{lists.variants[0].game.title}: fair point costs under {listed(called.values())}",
        frames=frames,
        meta=meta,
        context=[
            *lists.mix.describe(),
            f"Forces have about {meta['size']} units, and each attacks and defends. {capital(meta['scale'])}.",
            *[TRY_MAPS] * (not meta["on_map"]),
        ],
        findings=findings,
        views=views,
        stand_ins=list(lists.stand_ins),
        notes=[
            f"The prices are fitted to {meta['fitted_match_ups']:,} match-ups of pure and mixed forces. A 95% "
            "interval covers the dice and the choice of match-ups, for this mix and these opponents. "
            "One in twenty misses by chance, and more match-ups narrow them all.",
            *["A verdict that varies is not the same under every doctrine."]
            * (len(styles) > 1 and not frames["costs"]["firm"].all()),
            effort(meta),
        ],
        warnings=idle_rules(lists.idle_rules),
    )


def _price_view(costs: pd.DataFrame, doctrines: bool, depends: pd.DataFrame | None) -> pd.DataFrame:
    notable = {} if depends is None else dict(list(_notable(depends).groupby("unit")))

    def where(unit: str) -> str:
        moves = rows(notable[unit].head(2)) if unit in notable else ()
        return ", ".join(f"{change(one.change)} {_where(one.factor, one.level)}" for one in moves)

    shown = [
        {
            "unit": row.unit,
            "listed": "" if np.isnan(row.listed) else number(row.listed),
            "fair": cost(row.fair),
            "95% interval": span(row.low, row.high),
            "fair against listed": change(row.ratio - 1),
            **({"across doctrines": span(row.least, row.most)} if doctrines else {}),
            "verdict": row.verdict + (" (varies)" if doctrines and not row.firm else ""),
            **({"moves most": where(row.unit)} if notable else {}),
        }
        for row in rows(costs.sort_values(["ratio", "fair"], ascending=False, kind="stable"))
    ]
    return pd.DataFrame(shown)


def _move_view(moves: pd.DataFrame, doctrines: bool) -> pd.DataFrame:
    shown = [
        {
            "unit": row.unit,
            "before": cost(row.before),
            "after": cost(row.after),
            "change": change(row.change),
            "95% interval": change_span(row.low, row.high),
            **({"across doctrines": change_span(row.least, row.most)} if doctrines else {}),
            "verdict": row.verdict,
        }
        for row in rows(moves.sort_values("change", ascending=False, kind="stable"))
    ]
    return pd.DataFrame(shown)


def _moves(moves: pd.DataFrame, before: str, after: str, doctrines: Sequence[str]) -> Iterator[str]:
    moved = moves[moves["verdict"].isin((tables.GAINS, tables.LOSES))]
    if moved.empty:
        yield f"From {before} to {after}, no price moves clearly against the rest."
    for verdict, what in ((tables.GAINS, "gain"), (tables.LOSES, "lose")):
        chosen = moved[moved["verdict"] == verdict].sort_values("change", ascending=verdict == tables.LOSES)
        named = [
            f"{row.unit} from {cost(row.before)} to {cost(row.after)} "
            f"({change(row.change)}; {change_span(row.low, row.high)})"
            for row in rows(chosen.head(MOST_NAMED))
        ]
        if named:
            count = f"{len(chosen)} units {what}" if len(chosen) > 1 else f"1 unit {what}s"
            yield f"From {before} to {after}, {count} against the rest: {_leading(named, len(chosen))}."
    if len(doctrines) > 1 and len(moved):
        firm = int((moved["least"] * moved["most"] > 0).sum())
        yield f"Moves that go the same way under every doctrine tried: {firm} of {len(moved)}."


def _leading(named: Iterable[str], count: int) -> str:
    return ("most of all " if count > MOST_NAMED else "") + listed(named)


def _findings(frames: Frames, meta: Meta) -> Iterator[str]:
    yield from _verdicts(frames["costs"])
    if "best_lists" in frames:
        yield from map(_best_list, rows(frames["best_lists"]))
    if "check" in frames:
        yield _check(frames["check"])
    if "depends" in frames:
        yield from _depends(frames["depends"])
    if "pairs" in frames:
        yield _pairs(frames["pairs"])
    if "doctrines" in frames and len(meta["doctrines"]) > 1:
        yield _doctrines(frames["costs"], frames["doctrines"], meta["doctrines"])
    if "buys" in frames:
        yield from _market(frames, meta)
    if "formulas" in frames:
        yield from _formulas(frames["formulas"], frames["by_formula"])


def _best_list(best: Any) -> str:
    score = share(best.score, best.low, best.high, 0)
    lead = "" if best.low > 0.5 else ", which is not clearly better than even"
    worth = f" At fair costs it would take {cost(best.worth)} points." * (best.prices == "listed")
    return (
        f"At {best.prices} costs, the best force found for {number(best.limit)} points is {best.force}. "
        f"On fresh dice it scores {score} against ordinary forces{lead}.{worth}"
    )


def _where(factor: str, level: str) -> str:
    if factor == "ground":
        return f"on {level} ground" if level in GROUNDS else f"on {level}"
    return f"with {level} players" if factor == "player" else f"in {level} missions"


def _notable(depends: pd.DataFrame) -> pd.DataFrame:
    """The clear changes of a tenth or more, the surest first."""
    clear = depends[depends["clear"] & (depends["change"].abs() >= NOTABLE_CHANGE)]
    least = np.minimum(*(np.log1p(clear[end]).abs() for end in ("low", "high")))
    return clear.iloc[np.argsort(-least.to_numpy(), kind="stable")]


def _depends(depends: pd.DataFrame) -> Iterator[str]:
    names = {"ground": "the ground", "mission": "the mission", "player": "the players' skill"}
    notable, quiet = _notable(depends), []
    for factor in depends["factor"].unique():
        moves = notable[notable["factor"] == factor].drop_duplicates("unit")
        named = [
            f"{row.unit} is {change(row.change)} {_where(factor, row.level)} ({change_span(row.low, row.high)})"
            for row in rows(moves.head(MOST_NAMED))
        ]
        if named:
            count = "1 price clearly depends" if len(moves) == 1 else f"{len(moves)} prices clearly depend"
            yield f"{count} on {names[factor]}: {_leading(named, len(moves))}."
        else:
            quiet.append(names[factor])
    if quiet:
        yield f"These battles are too few to show that any one price depends on {listed(quiet, 'or')}."


def _pairs(pairs: pd.DataFrame) -> str:
    named = [
        f"{row.first} with {row.second} ({change(row.gain)}; {change_span(row.low, row.high)})"
        for row in rows(pairs[pairs["clear"] & (pairs["gain"] > 0)].head(MOST_NAMED))
    ]
    if not named:
        return "No pair was shown to be worth more together than apart."
    return f"Some are worth more together, and add to the worth of their whole force: {listed(named)}."


def _verdicts(costs: pd.DataFrame) -> Iterator[str]:
    priced = int(costs["fair"].notna().sum())
    for verdict in (tables.TOO_CHEAP, tables.TOO_DEAR):
        chosen = costs[costs["verdict"] == verdict].sort_values("ratio", ascending=verdict == tables.TOO_DEAR)
        named = [
            f"{row.unit} (listed at {number(row.listed)}, worth {span(row.low, row.high)})"
            for row in rows(chosen.head(MOST_NAMED))
        ]
        if named:
            count = f"{len(chosen)} of {priced} units {'are' if len(chosen) > 1 else 'is'}"
            yield f"{count} {verdict}: {_leading(named, len(chosen))}."
    if costs["ratio"].notna().any() and not costs["verdict"].isin((tables.TOO_CHEAP, tables.TOO_DEAR)).any():
        yield "No listed cost is clearly wrong."
    if unarmed := costs["unit"][costs["verdict"] == tables.CANNOT_FIGHT].tolist():
        yield f"Not priced, since a strip shows only what a unit is worth in a fight: {some(unarmed, MOST_LISTED)}."
    if loose := costs["unit"][costs["verdict"] == tables.NOT_PINNED].tolist():
        yield f"Not priced, since their numbers never settled a battle: {some(loose, MOST_LISTED)}."


def _check(check: pd.DataFrame) -> str:
    def imbalance(row: Any) -> str:
        return f"{row.imbalance * 100:.1f} ({row.low * 100:.1f} to {row.high * 100:.1f})"

    before, after, *ratio = rows(check)
    times = "".join(f": {one.imbalance:.2f} times as far ({one.low:.2f} to {one.high:.2f})" for one in ratio)
    return (
        f"On {before.pairs:,} pairs of mixed forces that the fit never saw, equal listed points leave the result "
        f"{imbalance(before)} percentage points from even, and equal fair points {imbalance(after)}{times}."
    )


def _doctrines(costs: pd.DataFrame, each: pd.DataFrame, names: Sequence[str]) -> str:
    wrong = costs[costs["verdict"].isin((tables.TOO_CHEAP, tables.TOO_DEAR))]
    firm = f" Verdicts that hold in all: {wrong['firm'].sum()} of {len(wrong)}." if len(wrong) else ""
    clear = each[(each["change_low"] * each["change_high"] > 0) & (each["change"].abs() >= NOTABLE_CHANGE)]
    if clear.empty:
        return f"Across the doctrines {listed(names)}, no price clearly moves by a tenth.{firm}"
    most = next(rows(clear.loc[[np.log1p(clear["change"]).abs().idxmax()]]))
    return (
        f"Across the doctrines {listed(names)}, {most.unit} moves most: "
        f"{change(most.change)} ({change_span(most.change_low, most.change_high)}) under {most.doctrine}.{firm}"
    )


def _market(frames: Frames, meta: Meta) -> Iterator[str]:
    buys, prices = frames["buys"], meta["bought_at"]
    among = f", from among {len(buys)} of the best buys," * (
        meta["on_map"] and len(buys) == MOST_IN_A_ROUND_ROBIN_ON_MAPS
    )
    if (frames["match_ups"]["score"] == 0.5).all():
        yield f"At {prices} costs, no unit beats another, so none is the better buy."
        return
    bought = [
        f"{row.unit} {percent(row.share, 0)} of the time ({chance_span(row.low, row.high)})"
        if row.share < 1
        else f"only {row.unit}" + (" (though another mix might change that)" if row.low < 1 else "")
        for row in rows(buys[buys["share"] > 0])
    ]
    yield f"At {prices} costs, rational players who field one kind of unit{among} buy {some(bought, MOST_LISTED)}."
    usual = set(buys["unit"][buys["share"] > 0])
    for doctrine, shares in frames["buys_by_doctrine"].groupby("doctrine", sort=False):
        if set(taken := shares["unit"][shares["share"] > 0].tolist()) != usual:
            yield f"Under the doctrine {doctrine}, of the {len(shares)} best they buy {listed(taken)}."
    if never := buys["unit"][buys["never_bought"]].tolist()[::-1]:
        yield f"Nobody takes {some(never, MOST_LISTED)}, in any resample of the mix."
    if "cycles" not in frames:
        yield from [f"At {prices} costs, no rock-paper-scissors cycle was found."] * (not meta["on_map"])
        return
    for _, cycle in frames["cycles"].groupby("cycle"):
        links = (f"{row.beats} with a score of {share(row.score, row.low, row.high, 0)}" for row in rows(cycle))
        yield f"A cycle at {prices} costs: {cycle['unit'].iloc[0]} beats {', which beats '.join(links)}."


def _formulas(formulas: pd.DataFrame, costs: pd.DataFrame) -> Iterator[str]:
    best = next(rows(formulas))
    if best.formula.count("*") == 0:
        yield "No simple formula over the ratings predicts these costs."
        return
    if best.error > ROUGH_FORMULA:
        yield (
            f"No formula is good enough to price new units by: the best misses a unit left out of its fit by "
            f"{best.error:.0%} on average. Price more units, or use simlab price."
        )
        return
    misses = (costs["listed"] / costs["fair"] - 1).abs().dropna()
    own = f", where the listed costs miss by {misses.mean():.0%}" if len(misses) else ""
    yield f"Formula: {best.formula}. It misses a unit left out of its fit by {best.error:.0%} on average{own}."
    yield f"In a spreadsheet, with {best.cells}: {best.spreadsheet}"
