"""Point costs on the strip and on maps, against the first release. It takes ten to twenty minutes."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import simlab
from benchmarks.measuring import Row, two_threads
from benchmarks.release import ROOT, in_tree, the_release

WARM_UP = "simlab.costs('panzerblitz', units='T-34c, Rifle company, Wespe', match_ups=10, **{!r})"
STUDY = """
found = simlab.costs('panzerblitz', **{options!r})
found.frame.to_json({file!r})
"""
SMALL = {"map": "generated", "units": "T-34c, Panther, Wespe, Rifle company, Soviet Truck", "player": "standard"}
FIT_ALONE = {"round_robin": "none", "best_list": False}
SHORT_RUNS = 5
"""The study on the strip is averaged over about as long as the release's takes, so a busy spell tells on both alike."""


def study(tree: Path, **options: Any) -> tuple[float, float]:
    """The seconds that it takes, compiling apart, and the median of half an interval over its price."""
    with TemporaryDirectory() as folder:
        file, warm_up = Path(folder) / "costs.json", WARM_UP.format({"map": options["map"]} if "map" in options else {})
        seconds, _ = in_tree(tree, warm_up, STUDY.format(options=options, file=str(file)))
        costs = pd.DataFrame(json.loads(file.read_text("utf-8")), dtype=object)[["low", "fair", "high"]].astype(float)
    return seconds, float(((costs["high"] - costs["low"]) / 2 / costs["fair"]).median())


def rows() -> Iterator[Row]:
    with the_release() as release:
        before, loose = study(release)
    after, tight = map(fmean, zip(*(study(ROOT) for _ in range(SHORT_RUNS)), strict=True))
    yield Row(
        "a roster's costs on the strip, over the release", before / after, f"{after:.0f} s against {before:.0f}", 5
    )
    yield Row(
        "the same: median interval, over the release's", tight / loose, f"±{tight:.1%} against ±{loose:.1%}", most=1
    )
    seconds, reach = study(ROOT, map="generated")
    yield Row(
        "a roster's costs on maps: time, over the release's on the strip", seconds / before, f"{seconds:.0f} s", most=1
    )
    yield Row("the same: median interval, in percent either way", 100 * reach, "all 69 counters", most=10)
    yield two_threads("costs on maps", partial(simlab.costs, "panzerblitz", match_ups=30, **SMALL, **FIT_ALONE))
    checked = simlab.costs("panzerblitz", map="generated", player="standard", check=100, **FIT_ALONE)
    *each, ratio = checked.frames["check"].itertuples()
    points = (f"{one.prices} {100 * one.imbalance:.1f} ({100 * one.low:.1f} to {100 * one.high:.1f})" for one in each)
    detail = f"{ratio.low:.2f} to {ratio.high:.2f}; in points, {' and '.join(points)}"
    yield Row("unseen forces on maps: imbalance at fair over listed costs", ratio.imbalance, detail, most=0.45)
