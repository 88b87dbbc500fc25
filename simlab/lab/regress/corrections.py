"""Corrections to simlab that move figures, so that `regress` does not put those down to a user's edit.

A baseline records the names of the corrections that were in force when it was accepted. Any other may explain a
change. Add one to `CORRECTIONS` along with any change that moves what a released simlab stored, and never rename one.
"""

import re
from typing import NamedTuple

GAME_IN_A_FILE = "a game in a file"


class Correction(NamedTuple):
    """What was corrected, and where it can show. A field that is left empty rules nothing out.

    Attributes:
        name: A few words joined by hyphens, which baselines store.
        says: What holds now, for a designer. It follows "simlab was corrected: ", and has no full stop.
        games: Shipped games by name, or `GAME_IN_A_FILE`.
        procedures: Such as "area-fire" or "battle". Cost studies, prices and break-evens are of battles.
        kinds: Of study, such as "audit" or "costs". Sweeps and whole games are "odds".
        situation: A regular expression that is found in the situation's part of the line, such as "indirect=true".
        records: Shipped rules and tables that it changed, such as "rule ties" or "table roster".
    """

    name: str
    says: str
    games: tuple[str, ...] = ()
    procedures: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    situation: str = ""
    records: tuple[str, ...] = ()

    def bears_on(self, game: str, procedure: str, kind: str, situation: str) -> bool:
        """A study of no one procedure, such as an audit, may rest on any."""
        return (
            (not self.games or game in self.games)
            and (not self.procedures or not procedure or procedure in self.procedures)
            and (not self.kinds or kind in self.kinds)
            and (not situation or bool(re.search(self.situation, situation)))
        )


CORRECTIONS: tuple[Correction, ...] = (
    Correction(
        "small-mortars-at-full-strength",
        "a mortar that is not large uses area fire at its full strength, and not at a third or a fifth",
        games=("panzerblitz",),
        procedures=("area-fire", "stack-fire", "battle"),
    ),
    Correction(
        "sight-out-of-smoke",
        "a unit in smoke sees out of it, and is seen in it from within three hexes",
        games=("desert-war",),
        procedures=("line-of-sight", "smoke"),
    ),
    Correction(
        "small-arms-first",
        "small arms fire is resolved before infantry attack vehicles, and no longer at the same moment",
        games=("panzer-tactics",),
        procedures=("battle",),
    ),
    Correction(
        "costs-from-more-match-ups",
        "prices come from more match-ups with fewer trials of each, and a formula never makes a better unit cheaper",
        kinds=("costs",),
    ),
    Correction(
        "strip-ignores-typing-order",
        "on a strip, the order in which units are typed no longer settles ties, and assaulting tanks wait for infantry",
        procedures=("battle",),
    ),
    Correction(
        "forces-without-hordes",
        "in a cost study, dear kinds of unit get more of a mixed force's points, and on a map guns come with transport",
        kinds=("costs",),
    ),
    Correction(
        "standard-dismounts-in-time",
        "on a map, the player standard sets passengers down before they are lost, and puts forts where its units are",
        procedures=("battle",),
    ),
)
