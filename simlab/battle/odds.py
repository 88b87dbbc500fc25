"""Asking the variant's tables about units and attacks.

An attack is worked out in the rule book's stages: the target's *defence*, each attacker's *share* against it, their
*total*, and the *odds* of that total against that defence. Each is known here only by a number. The first time that
a question is asked, the game's own procedure answers it in Python. After that it costs one look-up.

The numbers depend on what was asked before, so nothing may be decided by comparing them for size. NONE means that
the rules forbid it, and each function passes a NONE on.
"""

from simlab.battle.battle import CARRYING, DEFENCE, ODDS, PROFILE, SHARE, STACK, TEST, TOTAL, Battle
from simlab.battle.declarations import WHOLE_STACK
from simlab.battle.memory import part
from simlab.battle.sight import bearing, distance, side_shown
from simlab.battle.state import COVER
from simlab.battle.terms import NONE

MOST_ANSWERS = 1 << 21
ASPECT_BITS = 31
"""A defence's low bits number its aspect: all that an attacker needs to know of it."""
LOST, SHAKEN, PLACE, MOVED = 12, 4, 1, 0
"""Where each part of a unit's condition starts, in bits."""
RANGE, FEATURES, ENTRY, SHOWN, CLIMB = 16, 8, 4, 2, 0
"""The same for a line of fire."""


def _slot(question: int, first: int, second: int, third: int) -> int:
    return (first * 0x3C6EF372 + second * 0x2545F491 + third * 0x1B873593 + question * 0x27D4EB2F) >> 11


def recall(battle: Battle, question: int, first: int, second: int, third: int) -> int:
    """The tables' answer to a question."""
    known = battle.answers[_slot(question, first, second, third) & battle.recall.mask]
    if known.first == first and known.second == second and known.third == third and known.question == question:
        return known.answer
    return _search(battle, question, first, second, third)


@part
def _make_room(battle: Battle) -> None:
    """Spread the answers over four times the room, or with no more room forget them.

    One whose new place is taken is forgotten too. That does no harm, since Python remembers them all.
    """
    kept, before = battle.recall, battle.recall.mask
    kept.mask, kept.filled = min(4 * before + 3, MOST_ANSWERS - 1), 0
    for index in range(before + 1):
        old = battle.answers[index]
        question, old.question = old.question, 0
        new = battle.answers[_slot(question, old.first, old.second, old.third) & kept.mask]
        if question != 0 and kept.mask > before and new.question == 0:
            new.first, new.second, new.third, new.answer = old.first, old.second, old.third, old.answer
            new.question, kept.filled = question, kept.filled + 1


@part
def _search(battle: Battle, question: int, first: int, second: int, third: int) -> int:
    kept, slot = battle.recall, _slot(question, first, second, third)
    if 3 * kept.filled > kept.mask:
        _make_room(battle)
    known = battle.answers[slot & kept.mask]
    while known.question != 0:
        if known.first == first and known.second == second and known.third == third and known.question == question:
            return known.answer
        slot += 1
        known = battle.answers[slot & kept.mask]
    answer = battle.ask(question, first, second, third)
    if battle.work.fault == 0:
        known.question, known.first, known.second, known.third, known.answer = question, first, second, third, answer
        kept.filled += 1
    return answer


def stance_at(battle: Battle, index: int, at: int, moved: bool) -> int:
    """The row of `Battle.profiles` that a unit would have in a hex (or NONE, off the map), having moved or not."""
    unit = battle.units[index]
    condition = unit.lost << LOST | unit.shaken << SHAKEN | unit.place << PLACE | (1 if moved else 0) << MOVED
    ground = 0 if at == NONE else battle.places[at].terrain * (COVER + 1) + (battle.hexes[at].markers & COVER)
    return max(recall(battle, PROFILE, battle.facts[index].type, condition, ground), 0)


def test_for(battle: Battle, test: int, index: int) -> int:
    """The row of `Battle.attacks` that a unit rolls for such a test, if the game has one."""
    return recall(battle, TEST, test, battle.units[index].stance, 0)


def lone_defence(battle: Battle, kind: int, stance: int) -> int:
    """The defence of a unit in that stance, alone in its hex."""
    target = battle.profiles[stance].target
    return NONE if target == NONE else recall(battle, DEFENCE, kind, target, 0)


@part
def defence_of(battle: Battle, kind: int, index: int) -> int:
    """The defence of a unit where it stands, with the rest of its stack if they bear on that kind of attack."""
    target, others = battle.profiles[battle.units[index].stance].target, 0
    if target == NONE:
        return NONE
    if battle.kinds[kind].aim == WHOLE_STACK or battle.kinds[kind].reads_stack:
        other = battle.hexes[battle.units[index].hex].first
        while other != NONE:
            role = battle.profiles[battle.units[other].stance].target
            if other != index and role != NONE and battle.units[other].lost < battle.facts[other].steps:
                others = recall(battle, STACK, others, role, 0)
            other = battle.units[other].next
    return recall(battle, DEFENCE, kind, target, others)


@part
def line_of(battle: Battle, index: int, start: int, end: int, facing: int) -> int:
    """All that position says about a unit's attack from `start` (or NONE, off the board) on `end`, as one number.

    `facing` is the target's.
    """
    settings, facts = battle.settings, battle.facts[index]
    if start in (NONE, end):
        return 1 << RANGE
    apart = distance(battle, start, end)
    line = battle.bands[facts.bands + min(apart, facts.reach)] << RANGE
    if settings.reads_sides and apart == 1:
        line |= battle.features[start * 6 + bearing(battle, start, end) // 2] << FEATURES
    if settings.reads_entry:
        line |= bearing(battle, end, start) << ENTRY
    if settings.reads_facing:
        line |= side_shown(battle, end, facing, start) << SHOWN
    if settings.reads_height and battle.places[end].height > battle.places[start].height:
        line |= 1 << CLIMB
    return line


def share_of(battle: Battle, firer: int, line: int, defence: int) -> int:
    """What one attacker brings against a defence. `firer` is from its profile. A share is also the total of one."""
    if firer == NONE or defence == NONE:
        return NONE
    return recall(battle, SHARE, firer, line, defence & ((1 << ASPECT_BITS) - 1))


def joined(battle: Battle, total: int, share: int) -> int:
    """A total with one more share, if the rules let them combine."""
    return NONE if total == NONE or share == NONE else recall(battle, TOTAL, total, share, 0)


def odds_of(battle: Battle, total: int, defence: int) -> int:
    """The row of `Battle.attacks` for a total against the defence that its shares were worked out for."""
    return NONE if total == NONE else recall(battle, ODDS, total, defence >> ASPECT_BITS, 0)


def shot(battle: Battle, kind: int, firer_stance: int, target_stance: int, line: int) -> int:
    """The row of `Battle.attacks` for one unit against another, in any stances. Reach and sight are not checked."""
    defence = lone_defence(battle, kind, target_stance)
    return odds_of(battle, share_of(battle, battle.profiles[firer_stance].firer, line, defence), defence)


@part
def share_against(battle: Battle, kind: int, index: int, target: int, defence: int) -> int:
    """A unit's share against another, as the two stand. Reach and sight are not checked."""
    unit, other = battle.units[index], battle.units[target]
    firer = battle.profiles[unit.firing].firer
    if firer != NONE and unit.passenger != NONE and battle.kinds[kind].with_passenger:
        firer = recall(battle, CARRYING, unit.firing, battle.units[unit.passenger].firing, 0)
    return share_of(battle, firer, line_of(battle, index, unit.hex, other.hex, other.facing), defence)
