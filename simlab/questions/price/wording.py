"""One unit's price in words and in tables for people."""

from collections.abc import Iterator
from math import isnan

import pandas as pd

from simlab.model.situation_wording import plain
from simlab.questions.costs import tables
from simlab.questions.costs.entrants import UNLISTED_AVERAGE
from simlab.questions.costs.wording import MOST_LISTED, TRY_MAPS, change, change_span, cost, effort, idle_rules, span
from simlab.questions.price.compute import Appraised, Meta
from simlab.report.answer import Answer
from simlab.words import listed, number, share


def answer(found: Appraised) -> Answer[Meta]:
    meta, name = found.meta, found.meta["unit"]
    ratings = listed(f"{plain(rating)} {number(value)}" for rating, value in meta["ratings"].items())
    against = listed(meta["against"]) if len(meta["against"]) <= MOST_LISTED else f"{len(meta['against'])} units"
    basis = (
        f"It is priced against {against}. They have no costs, so theirs were fitted first, to average "
        f"{UNLISTED_AVERAGE:g} points. The intervals take those as right."
        if meta["fitted_first"]
        else f"It is priced against the listed costs of {against}."
    )
    return Answer(
        kind="costs_price",
        title=f"{found.variant.game.title}: the price of {name} under {found.variant.called}",
        frames=found.frames(),
        meta=meta,
        findings=list(_findings(found)),
        views=_views(found),
        context=[f"{name} has {ratings}. {basis}", *found.mix.describe(), *[TRY_MAPS] * (not meta["on_map"])],
        stand_ins=list(found.stand_ins),
        warnings=idle_rules(found.idle_rules),
        notes=[
            "The 95% intervals cover the dice and the choice of match-ups. More match-ups narrow them.",
            effort(meta),
        ],
    )


def style_name(meta: Meta) -> str:
    return "player" if meta.get("on_map") else "doctrine"


def _points(value: float) -> str:
    return f"{value:+.1f}".replace("-0.0", "0.0").replace("+0.0", "0.0")


def _findings(found: Appraised) -> Iterator[str]:
    main, fairs = found.prices[0], [one.fair for one in found.prices if not isnan(one.fair)]
    if isnan(main.fair):
        yield f"{main.unit} cannot be priced: its numbers never settled a battle."
        return
    least, most = min(fairs), max(fairs)
    spread = "the same" if cost(least) == cost(most) else span(least, most)
    across = f", and {spread} across {style_name(found.meta)}s" if len(fairs) > 1 else ""
    yield f"{main.unit} is worth about {cost(main.fair)} points ({span(main.low, main.high)}){across}."
    if found.rivals:
        yield f"Its nearest rivals are {listed(f'{one.rival} at {number(one.listed)}' for one in found.rivals)}."
    if clear := [one for one in found.gains if one.change_low > tables.NO_CHANGE]:
        best = max(clear, key=lambda one: one.points)
        gain = f"{_points(best.points)} points ({_points(best.low)} to {_points(best.high)})"
        yield f"Of the clear gains, {plain(best.rating)} +{best.step} adds most: {gain}."


def _views(found: Appraised) -> dict[str, pd.DataFrame]:
    prices = [(one.doctrine, cost(one.fair) or tables.NOT_PINNED, span(one.low, one.high)) for one in found.prices]
    gains = [
        (f"{plain(one.rating)} +{one.step}", _points(one.points), change(one.change), change_span(*one[-2:]))
        for one in found.gains
    ]
    rivals = [(one.rival, number(one.listed), share(one.score, one.low, one.high, 0)) for one in found.rivals]
    views = {
        "": pd.DataFrame(prices, columns=[style_name(found.meta), "fair", "95% interval"]),
        "What a better rating is worth": pd.DataFrame(gains, columns=["rating", "points", "change", "95% interval"]),
        "Against its nearest rivals, at equal points": pd.DataFrame(rivals, columns=["rival", "cost", "its score"]),
    }
    return {caption: view for caption, view in views.items() if len(view)}
