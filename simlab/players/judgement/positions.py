"""What a hex is worth to a unit: the fire that it is under, the fire that it allows, and how far on it is."""

from simlab.battle.attacks import is_ready
from simlab.battle.battle import Battle
from simlab.battle.declarations import CONTACT, DRIVES_IN, POINT
from simlab.battle.memory import part
from simlab.battle.sight import FRONT, distance, sees, side_shown
from simlab.battle.terms import FAR, NONE
from simlab.players.judgement.firepower import (
    AFTER_MOVING,
    ON_FLANK,
    ON_FLANK_AFTER_MOVING,
    OVERRUNNING,
    SHELLING,
    STANDING,
    cover_at,
    firepower,
    fresh_stance,
)
from simlab.players.judgement.mind import Contact, Journey, Mind, jitter
from simlab.players.judgement.outlook import is_held, stake_in, whereabouts
from simlab.players.judgement.study import reach_of, usual_firepower
from simlab.players.judgement.tasks import NEVER, field_from, is_in_position, turns_for

CLOSE_COMPANY = 3
"""A unit this near to the middle of its force is not alone."""
UNSPOTTED = 0.3
"""The share of its worth that a shot keeps while nobody spots the target."""
SECOND_TARGETS = 0.15
"""The share that counts of the shots that a unit has besides its best."""
SPOTTING_RANGE = 12
STRANDED = 60.0
"""No journey counts as more turns than this."""


def _may_react(battle: Battle, mind: Mind, enemy: int) -> bool:
    for number in range(battle.sizes.kinds):
        if mind.table.shape.reactions >> number & 1 and is_ready(battle, number, enemy):
            return True
    return False


@part
def list_near(battle: Battle, mind: Mind, index: int, here: int, radius: int) -> None:
    """Take a unit in hand, and list the contacts that bear on any hex within a radius of one."""
    outlook, passenger = mind.outlook, battle.units[index].passenger
    reach = max(battle.facts[index].reach, 0 if passenger == NONE else battle.facts[passenger].reach)
    outlook.near, outlook.search = 0, outlook.search + 1
    for row in range(outlook.contacts):
        contact = mind.contacts[row]
        furthest = max(contact.reach, contact.lunge, contact.charge, reach, SPOTTING_RANGE if contact.wanted > 0 else 0)
        if contact.hex == NONE or distance(battle, here, contact.hex) <= radius + furthest:
            if contact.real:
                contact.reacts = mind.natures[contact.unit].reacts and _may_react(battle, mind, contact.unit)
            mind.near[outlook.near] = row
            outlook.near += 1


@part
def begin_journey(battle: Battle, mind: Mind, journey: Journey, index: int, row: int) -> None:
    """Set the terms on which a unit is scored, for a move in the phase `row`, or with NONE for no phase."""
    unit, facts, allowed = battle.units[index], battle.facts[index], battle.forces[battle.facts[index].side].attacks
    journey.unit, journey.traveller = index, index if unit.passenger == NONE else unit.passenger
    journey.value, journey.speed, journey.beyond, journey.delay = stake_in(battle, mind, index), facts.speed, 0, 0.0
    role = mind.roles[journey.traveller]
    journey.field = field_from(battle, mind, role, facts.mover, whereabouts(battle, index))
    journey.beyond, towed = mind.outlook.short * POINT, unit.carrier != NONE and facts.speed == 0
    journey.prospects = mind.weights.prospects * (mind.weights.siting if towed else 1.0)
    if unit.passenger != NONE:
        journey.delay = turns_for(journey.beyond - role.standoff * POINT, battle.facts[unit.passenger].speed)
    journey.turns_left = battle.sizes.turns - battle.now.turn
    journey.way, journey.strikes, journey.overruns = NONE, False, False
    journey.spots = battle.profiles[unit.stance].spots and battle.now.turn < battle.sizes.turns
    if row == NONE:
        return
    phase = battle.phases[row]
    for later in range(row + 1, battle.sizes.phases):
        other = battle.phases[later]
        if other.player == phase.player and other.second_move and not facts.on_foot:
            journey.turns_left += 0.5
    for number in range(battle.sizes.kinds):
        kind = battle.kinds[number]
        if kind.then >= DRIVES_IN:
            journey.overruns = journey.overruns or (phase.attacks & allowed) >> number & 1 != 0
        elif (phase.later & allowed) >> number & 1:
            journey.strikes = journey.strikes or kind.most_moved > 0
            journey.way = STANDING if kind.needs != CONTACT or journey.way == STANDING else AFTER_MOVING
    ready = facts.fights and not unit.spent
    journey.strikes = journey.strikes and ready and mind.natures[index].rushes
    journey.overruns = journey.overruns and ready and mind.natures[index].overruns
    journey.way = journey.way if ready else NONE


def _turns_from(battle: Battle, mind: Mind, journey: Journey, at: int) -> float:
    role = mind.roles[journey.traveller]
    turns = turns_for(mind.fields.costs[journey.field + at] + journey.beyond - role.standoff * POINT, journey.speed)
    if role.goal != NONE and (journey.speed == 0 or mind.natures[journey.traveller].shells):
        if is_in_position(battle, mind, journey.traveller, at):
            return 0.0
        turns = NEVER if journey.speed == 0 else turns
    if role.goal == NONE or journey.beyond > 0:
        return turns
    short = distance(battle, at, role.goal) - role.standoff
    return min(turns, max(short, turns / 2)) if battle.settings.always_one_hex and journey.speed > 0 else turns


@part
def is_late(battle: Battle, mind: Mind, journey: Journey, at: int) -> bool:
    """Whether a unit that ends this move in a hex can no longer reach its goal in time."""
    leaving = (
        battle.facts[journey.unit].exit_cost / max(journey.speed, 1) if mind.natures[journey.traveller].leaves else 0.0
    )
    return journey.field != NONE and _turns_from(battle, mind, journey, at) + min(leaving, 1.0) > journey.turns_left


@part
def progress(battle: Battle, mind: Mind, journey: Journey, at: int) -> float:
    """The part of a hex's score that does not depend on the enemy."""
    role, weights, score = mind.roles[journey.traveller], mind.weights, jitter(mind, at)
    if journey.field != NONE:
        turns = _turns_from(battle, mind, journey, at)
        pull = role.pull if journey.turns_left > 0 or role.area != NONE else 0.0
        score -= pull * (min(turns, STRANDED) + journey.delay)
        if role.standoff > 0 and journey.speed > 0 and not mind.natures[journey.traveller].shells:
            within = min(mind.fields.costs[journey.field + at] + journey.beyond, role.standoff * POINT)
            score -= weights.closing * pull * within / journey.speed
        if role.prize > 0 and is_late(battle, mind, journey, at):
            score -= role.prize
        elif role.prize > 0 and turns > 0:
            score -= role.prize * weights.haste / (1 + weights.haste) * (turns / journey.turns_left) ** 2
    if mind.outlook.centre != NONE and role.area == NONE:
        score -= (
            weights.cohesion
            * max(distance(battle, at, mind.outlook.centre) - CLOSE_COMPANY, 0)
            * (1 - mind.outlook.gone)
        )
    if mind.spots[at].prize > 0 and not is_held(battle, mind.outlook.side, at):
        score += mind.spots[at].prize * max(min(weights.grab, 1.0), mind.outlook.gone**4)
    return score


@part
def _shelter(battle: Battle, mind: Mind, index: int, cover: int) -> float:
    """The share of the enemy's firepower that some cover saves a unit from, with something for hiding it."""
    table, enemy, bare, covered = mind.table, battle.forces[1 - mind.outlook.side], 0.01, 0.01
    for other in range(enemy.start, enemy.stop):
        bare += usual_firepower(battle, mind, other, index, table.shape.open)
        covered += usual_firepower(battle, mind, other, index, cover)
    seen = battle.profiles[fresh_stance(battle, table, index, cover, False)].seen_still
    return max(1 - covered / bare, -0.5) + 1 / (1 + seen)


def _threat(battle: Battle, mind: Mind, contact: Contact, index: int, cover: int, apart: int, clear: bool) -> float:
    """What an enemy can do to a unit by its own sight, from where it stands."""
    if clear and apart <= contact.reach:
        return firepower(battle, mind.table, STANDING, contact.unit, index, cover, apart)
    return 0.0


def _rush(battle: Battle, mind: Mind, contact: Contact, index: int, cover: int, apart: int, clear: bool) -> float:
    """What an enemy can do to a unit by moving first."""
    harm, table = 0.0, mind.table
    if apart <= contact.lunge:
        closest = max(apart - mind.natures[contact.unit].stride, 1)
        harm = firepower(battle, table, AFTER_MOVING, contact.unit, index, cover, closest)
        harm *= 1.0 if clear or closest == 1 else 0.4
    if apart <= contact.charge:
        harm = max(harm, firepower(battle, table, OVERRUNNING, contact.unit, index, cover, 1))
    return harm


@part
def fighting(battle: Battle, mind: Mind, journey: Journey, at: int, spare: int, active: bool) -> float:
    """The part of a hex's score that depends on the enemy.

    `spare` is the movement that the unit has left there, and `active` says that it has moved or fired.
    """
    index, table, weights, outlook = journey.unit, mind.table, mind.weights, mind.outlook
    cover, nature, moved = cover_at(battle, table, at), mind.natures[index], at != battle.units[index].hex
    profile = battle.profiles[fresh_stance(battle, table, index, cover, False)]
    within = profile.seen_active if active else profile.seen_still
    reach = reach_of(battle, mind, index) if battle.facts[index].fights else 0
    way = (AFTER_MOVING if journey.strikes else NONE) if moved or battle.units[index].moved > 0 else journey.way
    aimed = rushed = now = best = rest = scouted = 0.0
    spotted = False
    for row in range(outlook.near):
        contact = mind.contacts[mind.near[row]]
        enemy = contact.unit
        if contact.hex == NONE:
            aimed += contact.menace * firepower(battle, table, SHELLING, enemy, index, cover, 1)
            continue
        apart = max(distance(battle, contact.hex, at), 1)
        clear = sees(battle, contact.hex, at)
        if (
            not clear
            and apart > max(contact.lunge, contact.charge)
            and not (nature.shells or mind.natures[enemy].shells)
        ):
            continue
        spotted = spotted or (clear and contact.eyes != NONE and apart <= within + contact.eyes)
        if battle.facts[enemy].fights:
            harm = _threat(battle, mind, contact, index, cover, apart, clear)
            if mind.natures[enemy].shells and apart <= contact.reach:
                harm = max(harm, firepower(battle, table, SHELLING, enemy, index, cover, apart))
            aimed += contact.menace * harm
            rushed += contact.menace * max(
                weights.wariness * _rush(battle, mind, contact, index, cover, apart, clear) - harm, 0.0
            )
        spots = clear and profile.spots and apart <= contact.within + profile.sees_further
        watched = contact.watchers > (1 if contact.watcher == index else 0)
        if spots and journey.spots and (profile.directs or contact.within < FAR) and not watched:
            scouted = max(scouted, contact.wanted)
        if apart > reach or not (clear or nature.shells):
            continue
        theirs, lure = cover_at(battle, table, contact.hex), contact.lure * (1.0 if spots or watched else UNSPOTTED)
        flank = (
            battle.settings.reads_facing
            and contact.real
            and side_shown(battle, contact.hex, contact.facing, at) != FRONT
        )
        shot = firepower(battle, table, ON_FLANK if flank else STANDING, index, enemy, theirs, apart) if clear else 0.0
        if nature.shells:
            shot = max(shot, firepower(battle, table, SHELLING, index, enemy, theirs, apart))
        best, rest = max(best, shot * lure), rest + shot * lure
        if contact.real and clear and (spots or watched):
            if way == AFTER_MOVING:
                now = max(
                    now,
                    lure
                    * firepower(battle, table, ON_FLANK_AFTER_MOVING if flank else way, index, enemy, theirs, apart),
                )
            elif way == STANDING:
                now = max(now, lure * shot)
            if apart == 1 and journey.overruns and spare >= max(battle.facts[index].overrun_cost, 2 * POINT):
                prize = mind.spots[contact.hex].prize * outlook.gone
                now = max(now, (lure + prize) * firepower(battle, table, OVERRUNNING, index, enemy, theirs, 1))
    harm = (aimed if spotted else aimed / (1 + weights.concealment)) + rushed if outlook.exposed else 0.0
    risk = harm / (1 + 0.6 * harm) if harm < 2.5 else 1.0
    score = weights.boldness * now - outlook.caution * risk * (
        journey.value + mind.spots[at].prize * outlook.gone * 0.2
    )
    if battle.now.turn < battle.sizes.turns:
        later = best + min(SECOND_TARGETS * (rest - best), 0.5 * best)
        later = later if battle.now.turn > 0 else 2 * rest / max(outlook.contacts, 1)
        score += (journey.prospects * later + weights.scouting * scouted) * (1 - 0.7 * risk)
        kept = table.types[index] * table.shape.covers + cover
        if mind.shelter[kept] == 0:
            mind.shelter[kept] = 1 + _shelter(battle, mind, index, cover)
        lasting = 3.0 if battle.facts[index].speed == 0 else 1.0 if outlook.near > 0 else 0.1
        score += weights.cover * journey.value * (mind.shelter[kept] - 1) * lasting
    return score - _crowding(battle, mind, index, at, risk * journey.value)


@part
def _crowding(battle: Battle, mind: Mind, index: int, at: int, at_risk: float) -> float:
    """The cost of sharing a hex under fire with friends, or with the side's own shells."""
    cost, other, own = 0.0, battle.hexes[at].first, battle.forces[mind.outlook.side]
    while other != NONE:
        cost += (
            mind.weights.spacing * at_risk if other != index and battle.facts[other].side == mind.outlook.side else 0.0
        )
        other = battle.units[other].next
    for gun in range(own.start, own.stop if mind.outlook.barrages else 0):
        unit = battle.units[gun]
        if unit.ranging > 0 and unit.ranged >= battle.now.turn - 1:
            cost += 0.3 * mind.roles[index].value if distance(battle, at, unit.aim) <= battle.facts[gun].blast else 0.0
    return cost


@part
def score_at(battle: Battle, mind: Mind, index: int, at: int) -> float:
    """The whole score of one hex for one of the side's units, with no attack to come in this turn."""
    list_near(battle, mind, index, at, 0)
    begin_journey(battle, mind, mind.journey, index, NONE)
    return progress(battle, mind, mind.journey, at) + fighting(battle, mind, mind.journey, at, 0, True)
