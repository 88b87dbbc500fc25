"""The inputs of `costs`."""

from typing import Any

from simlab.games import GameName
from simlab.questions.costs import wording
from simlab.questions.costs.choosing import Battles, Maps
from simlab.questions.costs.compute import Brief, RosterPricing
from simlab.questions.costs.entrants import Listed, Names
from simlab.questions.declaration import CommandForm, Inquiry, Question, StudyForm
from simlab.questions.subject import Inputs, Subject, Variants
from simlab.report.result import Result


def costs(
    game: GameName,
    /,
    *,
    map: Maps = None,
    units: Names = None,
    listed: Listed = None,
    anchor: str | None = None,
    doctrine: Names = None,
    size: int | None = None,
    match_ups: int | None = None,
    round_robin: str | bool = "listed",
    check: int | bool = False,
    best_list: bool | None = None,
    points: float | None = None,
    variant: Variants = None,
    rules: Inputs = None,
    trials: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **inputs: Any,
) -> Result:
    """Fit fair point costs from battles, and say which units are too cheap or too dear.

    With a map, forces meet on varied ground in three missions. Without, they meet on a strip, which is quicker but sees
    little worth in speed, transport or artillery. Later variants are compared with the first.

    Args:
        map: generated, or one or more map files.
        units: The units to price. A whole roster, the default, takes minutes on maps.
        listed: Your own costs: a file with columns headed name and cost, a CSV that this wrote, or a mapping.
        anchor: A unit to hold at its listed cost.
        match_ups: How many for each unit priced: 122 on maps and 50 on the strip, unless given. Four times as many
            halves the intervals.
        round_robin: Play each unit against each at listed or fair costs, or none.
        check: Try the prices on this many pairs of forces that the fit never saw.
        best_list: Search for the force that does best at a points limit. It is done on maps unless this is false.
        points: That limit. Unless given, it buys a force of the usual size.
        doctrine: How the sides fight on the strip: close, assault, dangerous, valuable, meeting or hold. The first sets
            the prices, and any others test them.
        size: About how many units a force has: 16 on the strip and 14 on maps, unless given or there is no room.
        trials: How many trials to roll for each battle.
        inputs: The mix of battles. On maps: ground=open,mixed,close, mission=meeting,attack,breakthrough,
            player=standard,basic, turns, layout and legend. On the strip, any input of a battle, such as range=4,8,12.

    Returns:
        A `frame` with a row for each variant and unit: `listed`, `fair`, `low`, `high` and `verdict`. Where they apply,
        `frames` also has `moves`, `depends`, `pairs`, `doctrines`, `formulas`, `by_formula`, `buys`, `match_ups`,
        `cycles`, `buys_by_doctrine`, `best_lists` and `check`.
    """
    return QUESTION.ask(locals())


def _prepare(subject: Subject, listed: Listed, map: Maps, doctrine: Names, size: int | None, **own: Any) -> Inquiry:
    variants, listed = subject.variants(), subject.path(listed) if isinstance(listed, str) else listed
    battles = Battles(map=map, doctrine=doctrine, size=size, inputs=subject.situation, folder=subject.folder)
    pricing = RosterPricing(variants, Brief(battles=battles, listed=listed, **own))
    return Inquiry(lambda sampler: wording.answer(pricing.prices(sampler)), variants, pricing.mix.TRIALS)


EXAMPLES = [
    'simlab costs panzerblitz map=generated units="T-34c, Puma, Rifle company, 82 mm mortar, Soviet Truck"',
    'simlab costs panzerblitz units="T-34c, SU-85, Panther, Rifle company"',
    'simlab costs panzerblitz units="every tank" --set shooter_limit=2,3',
]
QUESTION = Question(costs, _prepare, CommandForm(EXAMPLES, as_pairs=True), StudyForm(inputs=["mix"]))
