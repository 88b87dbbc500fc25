"""The inputs of `price`."""

from collections.abc import Mapping
from typing import Any

from simlab.games import GameName, VariantName
from simlab.questions.costs.choosing import Battles, Maps
from simlab.questions.costs.entrants import Listed, Names
from simlab.questions.declaration import CommandForm, Inquiry, Question
from simlab.questions.price import wording
from simlab.questions.price.compute import TRIALS, TRIALS_ON_MAPS, Appraisal, Proposal
from simlab.questions.subject import Inputs, Subject
from simlab.report.result import Result


def price(
    game: GameName,
    unit: str,
    /,
    *,
    map: Maps = None,
    name: str | None = None,
    ratings: Mapping[str, Any] | str | None = None,
    against: Names = None,
    listed: Listed = None,
    doctrine: Names = None,
    size: int | None = None,
    match_ups: int | None = None,
    variant: VariantName = None,
    rules: Inputs = None,
    trials: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **inputs: Any,
) -> Result:
    """Price one new unit against the costs that the others have. If none has a cost, theirs are fitted first.

    Args:
        unit: Its ratings, as in "tank:14-A-8-11-10", or a unit of the roster.
        map: generated, or one or more map files. Left out, it fights on the strip.
        name: What to call it.
        ratings: Changes to the unit's ratings, as in "defence 12, movement 9".
        against: The units to price it against. The default is the whole roster.
        listed: Your own costs: a file with columns headed name and cost, a CSV that costs wrote, or a mapping.
        match_ups: How many in all: 400 on maps and 160 on the strip, unless given.
        doctrine: How the sides fight on the strip: close, assault, dangerous, valuable, meeting or hold. The first sets
            the price, and any others test it.
        size: About how many units a force has: 16 on the strip and 14 on maps, unless given or there is no room.
        trials: How many trials to roll for each battle.
        inputs: The mix of battles, as for costs.

    Returns:
        A `frame` with its price under each doctrine, or on maps with each player. `frames` also has `ratings`, with
        what a step up in each is worth, and `rivals`.
    """
    return QUESTION.ask(locals())


def _prepare(subject: Subject, map: Maps, doctrine: Names, size: int | None, **own: Any) -> Inquiry:
    battles = Battles(map=map, doctrine=doctrine, size=size, inputs=subject.situation, folder=subject.folder)
    appraisal = Appraisal(variant := subject.variant(), Proposal(battles=battles, **own))
    trials = TRIALS_ON_MAPS if appraisal.mix.ON_MAP else TRIALS
    return Inquiry(lambda sampler: wording.answer(appraisal.appraise(sampler)), [variant], trials)


EXAMPLES = [
    "simlab price panzerblitz tank:14-A-8-11-10 name=T-43 map=generated",
    'simlab price panzerblitz T-34c ratings="defence 12, movement 9" against="every German"',
]
QUESTION = Question(price, _prepare, CommandForm(EXAMPLES, as_pairs=True))
