"""The fair costs of a roster under one variant or several, and all that follows from them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from simlab.core.errors import SimlabError
from simlab.core.garbage import collected_seldom
from simlab.core.names import pick
from simlab.core.sampling import Sampler
from simlab.model.scalars import Domain, spell, truth
from simlab.model.variant import Variant
from simlab.questions.costs import best_list, check, dependence, market, pricing, tables
from simlab.questions.costs.arena import Arena, Effort
from simlab.questions.costs.choosing import Battles, check_has_battles
from simlab.questions.costs.directions import hurts
from simlab.questions.costs.entrants import Entrants, Floats, Listed, Names, enter_each, roster_of
from simlab.questions.costs.fit import rounded
from simlab.questions.costs.mix import Mix, MixMeta, whole

MATCH_UPS, MATCH_UPS_ON_MAPS, LEAST_MATCH_UPS, MOST_MATCH_UPS = 50, 122, 10, 10_000
LEAST_IN_ALL = 60
CHECKED_PAIRS, MOST_CHECKED = 100, 10_000
MOST_KINDS = 300
MOST_IN_A_ROUND_ROBIN_ON_MAPS = 8
ROUND_ROBINS = ("listed", "fair", "none")


class Meta(MixMeta, Effort):
    """`steepness` is each variant's, `scale` says in words what fixes the scale, and `most` is the largest force."""

    game: str
    variants: list[str]
    called: dict[str, str]
    scale: str
    bought_at: str
    fitted_match_ups: int
    steepness: list[float]
    most: int


@dataclass(frozen=True, kw_only=True)
class Brief:
    """What was asked, as typed."""

    battles: Battles
    units: Names = None
    listed: Listed = None
    anchor: str | None = None
    match_ups: object = None
    round_robin: object = None
    check: object = None
    best_list: object = None
    points: object = None


@dataclass(frozen=True)
class PriceLists:
    """`frames` are those that `costs` describes, each with a column `variant`."""

    variants: Sequence[Variant]
    mix: Mix
    frames: Mapping[str, pd.DataFrame]
    meta: Meta
    stand_ins: Sequence[str]
    idle_rules: Sequence[str]


class RosterPricing:
    """Making one checks the brief, and rolls nothing."""

    def __init__(self, variants: Sequence[Variant], brief: Brief) -> None:
        check_has_battles(variants[0])
        labels, on_map = [variant.label for variant in variants], brief.battles.map is not None
        if len(set(labels)) < len(labels):
            raise SimlabError(f"The variant {max(labels, key=labels.count)} is given twice. Keep one.")
        self.entered = enter_each(variants, brief.units, brief.listed, unarmed=on_map)
        self.mix, self.kinds = brief.battles.mix(variants, self.entered[0].units), len(self.entered[0].units)
        if self.kinds > MOST_KINDS:
            raise SimlabError(f"That is {self.kinds} units, and the limit is {MOST_KINDS}. Name some with units=...")
        each = (MATCH_UPS_ON_MAPS if on_map else MATCH_UPS) if brief.match_ups is None else brief.match_ups
        self.match_ups = max(LEAST_IN_ALL, self.kinds * whole("match_ups", each, LEAST_MATCH_UPS, MOST_MATCH_UPS))
        self.round_robin = _round_robin(brief.round_robin)
        self.checked = _checked_pairs(brief.check)
        self.anchor = None if brief.anchor is None else _place(self.entered[0], brief.anchor)
        self.limit = None if brief.points is None else float(Domain(float, (), 0.01).parse("points", brief.points))
        usual = on_map or self.limit is not None
        self.searches = usual if brief.best_list is None else bool(Domain(bool).parse("best_list", brief.best_list))

    @collected_seldom()
    def prices(self, sampler: Sampler) -> PriceLists:
        arena = Arena(self.mix, sampler, [name for one in self.entered for name in one.variant.new_inputs])
        first = self.entered[0]
        rounds = pricing.draw_rounds(arena, self.mix.recruiter(first.variant, first.units), self.kinds, self.match_ups)
        arena.foresee(len(self.entered) * self._battles(arena, rounds))
        priced = [pricing.price_roster(arena, entrants, rounds) for entrants in self.entered]
        scale, parts = tables.choose_scale(priced, self.anchor), defaultdict[str, list[pd.DataFrame]](list)
        for one in priced:
            for name, frame in (self._fitted(arena, one, priced[0], scale) | self._played(arena, one, scale)).items():
                if not frame.empty:
                    parts[name].append(frame.assign(variant=one.entrants.variant.label)[["variant", *frame]])
        return PriceLists(
            [one.variant for one in self.entered],
            self.mix,
            {name: pd.concat(found, ignore_index=True) for name, found in parts.items()},
            self._meta(arena, priced, scale),
            sorted(arena.stand_ins.union(*(one.used & one.variant.stand_ins for one in self.entered))),
            arena.idle_rules(),
        )

    def _battles(self, arena: Arena, rounds: pricing.Rounds) -> int:
        """The least that will be fought for each variant."""
        mix, contenders = self.mix, len(self._contenders(self.entered[0], np.ones(self.kinds)))
        robin = market.battles_in(contenders, mix) if self.round_robin != "none" and contenders > 1 else 0
        return pricing.battles_in(rounds, mix) + robin + check.battles_in(self.checked, arena)

    def _contenders(self, entrants: Entrants, bargains: Floats) -> list[int]:
        """Those in the round robin. Battles on maps take too long for all to meet, so there only the best buys do."""
        fighters = [at for at in np.argsort(-bargains, kind="stable").tolist() if entrants.units[at].armed]
        return sorted(fighters[:MOST_IN_A_ROUND_ROBIN_ON_MAPS] if self.mix.ON_MAP else fighters)

    def _fitted(
        self, arena: Arena, priced: pricing.Priced, first: pricing.Priced, scale: tables.Scale
    ) -> dict[str, pd.DataFrame]:
        entrants, styles = priced.entrants, tables.by_doctrine(priced, scale)
        prices = tables.price_list(entrants, styles)
        frames = {"costs": prices, "moves": pd.DataFrame() if priced is first else tables.moves(first, priced, scale)}
        if self.mix.ON_MAP:
            frames |= {"depends": dependence.dependence(priced, self.mix, scale), "pairs": dependence.pairs(priced)}
        else:
            frames["doctrines"] = styles
        formulas, by_formula = tables.formulas(entrants, prices, partial(hurts, arena, entrants.variant))
        return frames | {"formulas": formulas, "by_formula": by_formula}

    def _played(self, arena: Arena, priced: pricing.Priced, scale: tables.Scale) -> dict[str, pd.DataFrame]:
        """The frames that take further battles. A unit with no listed cost is bought at its fair one."""
        entrants, frames, known = priced.entrants, {}, ~np.isnan(priced.entrants.listed)
        fair = rounded(np.exp(scale.of(priced, self.mix.styles[0]).values))
        exchange = entrants.listed[known].sum() / fair[known].sum() if known.any() else 1
        lists = {"listed": np.where(known, entrants.listed, fair * exchange), "fair": fair}
        if self.round_robin != "none" and len(chosen := self._contenders(entrants, fair / lists["listed"])) > 1:
            found = market.market(arena, entrants.only(chosen), lists[self.round_robin][chosen])
            frames = dict(zip(("buys", "match_ups", "cycles", "buys_by_doctrine"), found, strict=True))
        if self.searches:
            typical = float(np.median(lists["listed"][[unit.armed for unit in entrants.units]]))
            limit = self.limit or float(f"{self.mix.size * typical:.2g}")
            names = list(lists) if known.any() else ["fair"]
            arena.foresee(len(names) * best_list.battles_in(self.match_ups))
            searches = (
                best_list.Search(arena, entrants, one, lists[one], fair, priced.main.steepness, limit, self.match_ups)
                for one in names
            )
            frames["best_lists"] = pd.DataFrame([best for search in searches if (best := search.best())])
        if self.checked:
            frames["check"] = check.held_out(arena, entrants, lists, self.checked)
        return frames

    def _meta(self, arena: Arena, priced: Sequence[pricing.Priced], scale: tables.Scale) -> Meta:
        unlisted, variants = (
            all(np.isnan(one.listed).all() for one in self.entered),
            [one.variant for one in self.entered],
        )
        return {
            "game": variants[0].game.name,
            "variants": [one.label for one in variants],
            "called": {one.label: one.called for one in variants},
            "scale": scale.doc,
            "bought_at": "fair" if unlisted and self.round_robin == "listed" else self.round_robin,
            "fitted_match_ups": len(priced[0].settings),
            "steepness": [one.main.steepness for one in priced],
            "most": self.mix.most,
            **self.mix.meta(),
            **arena.meta(),
        }


def _round_robin(given: object) -> str:
    if given is None or (plain := truth(given)) is not None:
        return "listed" if given is None or plain else "none"
    return pick("round_robin", given, ROUND_ROBINS)


def _checked_pairs(given: object) -> int:
    if given is None or truth(given) is False:
        return 0
    return CHECKED_PAIRS if spell(given) != "1" and truth(given) else whole("check", given, 2, MOST_CHECKED)


def _place(entrants: Entrants, name: str) -> int:
    unit = roster_of(entrants.variant).unit(str(name))
    if unit not in entrants.units:
        raise SimlabError(f"The anchor, {name}, must be one of the fighting units that are being priced.")
    return entrants.units.index(unit)
