"""Giving each unit somewhere to go: its order, its errand, an objective, an enemy to hunt or a passenger to fetch."""

from simlab.battle.actions import is_allowed
from simlab.battle.battle import Battle
from simlab.battle.constants import HEXES_HELD
from simlab.battle.declarations import POINT
from simlab.battle.memory import part
from simlab.battle.moves import is_held_back
from simlab.battle.reach import UNREACHED, entry_cost, has_known_enemy
from simlab.battle.sight import distance, sees
from simlab.battle.state import LOAD, OFF_BOARD, ON_MAP, UNLOAD
from simlab.battle.terms import FAR, NONE
from simlab.battle.units import is_known, seating_of
from simlab.players.goals import field_to_area, field_to_hex, gain_from
from simlab.players.judgement.firepower import cover_at
from simlab.players.judgement.guessing import enemy_field, follow
from simlab.players.judgement.mind import Mind, Role, jitter
from simlab.players.judgement.outlook import is_held, is_in_play, whereabouts
from simlab.players.judgement.study import best_firepower, reach_of, usual_firepower

NEVER = 99.0
"""The turns that an impossible journey takes."""
ORDER_PRIZE = 20.0
"""An order outweighs anything that a unit would rather do."""
SCREEN = 3
"""Spare units stay this near to the objectives that they cover."""
CONTESTED = 7
"""An enemy this near to a goal is likely to fire on those that drive up to it."""


def field_of(battle: Battle, mind: Mind, role: Role, mover: int) -> int:
    """The costs of the way to a unit's goal for a class of mover, or NONE if it has no goal."""
    if role.area != NONE:
        return field_to_area(battle, mind.fields, mover, role.area)
    return NONE if role.goal == NONE else field_to_hex(battle, mind.fields, mover, role.goal)


@part
def field_from(battle: Battle, mind: Mind, role: Role, mover: int, here: int) -> int:
    """The same, but to the nearest hex that can be reached from one, if the goal cannot. See `Outlook.short`."""
    field, costs = field_of(battle, mind, role, mover), mind.fields.costs
    mind.outlook.short = 0
    if field == NONE or role.goal == NONE or costs[field + here] < UNREACHED:
        return field
    field, nearest, least = field_to_hex(battle, mind.fields, mover, here), here, 1e9
    for at in range(battle.sizes.hexes):
        if costs[field + at] < UNREACHED and battle.entry_costs[mover * battle.sizes.hexes + at] != NONE:
            apart = distance(battle, at, role.goal) + 1e-4 * costs[field + at]
            if apart < least:
                nearest, least = at, apart
    mind.outlook.short = distance(battle, nearest, role.goal)
    return field_to_hex(battle, mind.fields, mover, nearest)


def turns_for(cost: int, speed: int) -> float:
    """A way of several turns takes a little longer than its cost says, as some movement goes unused in each."""
    if cost <= 0:
        return 0.0
    if speed == 0 or cost >= UNREACHED // 2:
        return NEVER
    return cost / speed if cost <= speed or speed <= POINT else (1.08 * cost - 0.08 * speed) / speed


def turns_to_play(battle: Battle) -> int:
    """The present one included."""
    return battle.sizes.turns - max(battle.now.turn, 1) + 1


@part
def _turns_to(battle: Battle, mind: Mind, index: int, at: int) -> float:
    """How long a unit needs to reach a hex, in its carrier if it has one."""
    carrier = battle.units[index].carrier
    facts, here = battle.facts[index if carrier == NONE else carrier], whereabouts(battle, index)
    group = battle.groups[facts.group]
    cost = mind.fields.costs[field_to_hex(battle, mind.fields, facts.mover, at) + here]
    turns = turns_for(cost, facts.speed)
    if battle.settings.always_one_hex and facts.speed > 0:
        turns = min(turns, max(distance(battle, here, at), turns / 2))
    return turns + max(max(group.turn, group.wait_until) - max(battle.now.turn, 1), 0)


@part
def _may_hold(battle: Battle, index: int, at: int) -> bool:
    """A gun that must be towed cannot take a hex from the enemy, and does better to fire on it."""
    if battle.facts[index].speed == 0 and has_known_enemy(battle, battle.facts[index].side, at):
        return False
    gain = 0
    for number in range(battle.sizes.scores):
        gain += gain_from(battle, number, index) if battle.scores[number].count == HEXES_HELD else 0
    return gain > 0 and entry_cost(battle, index, at) != NONE


@part
def _can_start_in(battle: Battle, index: int, at: int) -> bool:
    group = battle.groups[battle.facts[index].group]
    unplaced = battle.units[index].hex == NONE and group.turn == 0
    return unplaced and battle.area_places[group.area * battle.sizes.hexes + at] != NONE


@part
def _choose_objective(battle: Battle, mind: Mind, index: int) -> None:
    """Pencil in the unclaimed objective that suits a unit best. `Role.use` is how well."""
    role, facts, nature = mind.roles[index], battle.facts[index], mind.natures[index]
    role.use, role.use_on = 0.0, NONE
    for row in range(mind.outlook.objectives):
        at = mind.objectives[row]
        if mind.spots[at].claimed or not _may_hold(battle, index, at):
            continue
        turns = 0.0 if _can_start_in(battle, index, at) else _turns_to(battle, mind, index, at)
        if turns <= turns_to_play(battle):
            ours, taken = is_held(battle, facts.side, at), has_known_enemy(battle, facts.side, at)
            fit = (1.0 if facts.fights else 0.05 if taken else 0.3) * (1.3 if facts.on_foot else 1.0)
            fit *= (0.3 if nature.shells else 1.0) / (1 + 0.03 * facts.reach)
            merit = fit * mind.spots[at].prize * (min(mind.weights.guard, 1.0) if ours else 1.0) / (1 + turns)
            merit += jitter(mind, at * 7 + index)
            if merit > role.use:
                role.use, role.use_on = merit, at


def _is_free(battle: Battle, mind: Mind, index: int) -> bool:
    """Whether a unit has no task yet. A carrier does its passenger's."""
    role = mind.roles[index]
    return (
        is_in_play(battle, index) and role.goal == NONE and role.area == NONE and battle.units[index].passenger == NONE
    )


@part
def _share_objectives(battle: Battle, mind: Mind) -> None:
    """Give each objective to one unit, the best matches first."""
    own, weights = battle.forces[mind.outlook.side], mind.weights
    for row in range(mind.outlook.objectives):
        mind.spots[mind.objectives[row]].claimed = False
    for index in range(own.start, own.stop):
        mind.roles[index].use_on = NONE
        stays = battle.groups[battle.facts[index].group].hold and battle.units[index].hex != NONE
        if _is_free(battle, mind, index) and not stays:
            _choose_objective(battle, mind, index)
    while True:
        best = NONE
        for index in range(own.start, own.stop):
            role = mind.roles[index]
            if role.use_on != NONE and mind.spots[role.use_on].claimed:
                _choose_objective(battle, mind, index)
            if role.use_on != NONE and (best == NONE or role.use > mind.roles[best].use):
                best = index
        if best == NONE:
            return
        role = mind.roles[best]
        role.goal, role.use_on = role.use_on, NONE
        spot = mind.spots[role.goal]
        spot.claimed = True
        role.prize = spot.prize * (weights.guard if is_held(battle, mind.outlook.side, role.goal) else 1.0)
        role.pull = weights.advance * role.prize


@part
def _nearest_objective(battle: Battle, mind: Mind, at: int) -> int:
    nearest, least = NONE, 1e9
    for row in range(mind.outlook.objectives):
        apart = distance(battle, at, mind.objectives[row]) + jitter(mind, mind.objectives[row])
        if apart < least:
            nearest, least = mind.objectives[row], apart
    return nearest


@part
def _standoff(battle: Battle, mind: Mind, index: int, target: int, cover: int) -> int:
    """The longest range at which a unit keeps enough of its firepower."""
    apart = reach_of(battle, mind, index)
    enough = best_firepower(battle, mind, index, target, cover, min(2, apart)) * min(mind.weights.range, 1.0)
    while apart > 1 and best_firepower(battle, mind, index, target, cover, apart) <= max(enough - 1e-6, 0.0):
        apart -= 1 + apart // 6
    return apart


@part
def _choose_quarry(battle: Battle, mind: Mind, index: int) -> float:
    """Set `Role.quarry` to the enemy that a unit can hurt most and soonest, and return the turns that it is away.

    It keeps to the one that it has unless another is clearly better.
    """
    role, outlook, here, carrier = (
        mind.roles[index],
        mind.outlook,
        whereabouts(battle, index),
        battle.units[index].carrier,
    )
    enemy, facts = battle.forces[1 - outlook.side], battle.facts[index if carrier == NONE else carrier]
    field, reach = field_to_hex(battle, mind.fields, facts.mover, here), reach_of(battle, mind, index)
    best, quarry, away = 0.0, NONE, 0.0
    for other in range(enemy.start, enemy.stop):
        at = mind.roles[other].guess
        if is_in_play(battle, other):
            apart = distance(battle, here, at) * POINT
            turns = min(mind.fields.costs[field + at], 4 * apart) / max(facts.speed, POINT)
            late = max(battle.groups[battle.facts[other].group].turn - battle.now.turn, 0)
            harm = best_firepower(battle, mind, index, other, cover_at(battle, mind.table, at), min(2, reach))
            merit = (harm + 0.03) * mind.roles[other].value / (1 + 2 * late + turns)
            if outlook.objectives > 0:
                merit /= 1 + 0.3 * mind.weights.focus * distance(battle, at, mind.roles[other].post)
            merit = merit * (1 + mind.weights.constancy * min(turns, 3.0) if other == role.quarry else 1.0) + jitter(
                mind, other
            )
            if merit > best:
                best, quarry, away = merit, other, turns
    role.quarry = quarry
    return away


@part
def _head_off(battle: Battle, mind: Mind, enemy: int, turns: float) -> int:
    """Where an enemy that has somewhere to get to will be in so many turns."""
    at, carrier = mind.roles[enemy].guess, battle.units[enemy].carrier if is_known(battle, enemy) else NONE
    enemy = enemy if carrier == NONE else carrier
    if mind.natures[enemy].errand_area == NONE and battle.groups[battle.facts[enemy].group].go_to == NONE:
        return at
    field = enemy_field(battle, mind, enemy)
    if field == NONE:
        return at
    until = mind.fields.costs[field + at] - int(turns * battle.facts[enemy].speed)
    return follow(battle, mind, enemy, field, at, max(until, 3 * POINT if mind.natures[enemy].leaves else 0))


@part
def _hunt(battle: Battle, mind: Mind, index: int) -> None:
    """Send a unit after an enemy. If its side is winning, or the enemy is far from them, it covers the objectives."""
    role, outlook, weights = mind.roles[index], mind.outlook, mind.weights
    away = _choose_quarry(battle, mind, index)
    quarry = role.quarry
    at = whereabouts(battle, index) if quarry == NONE else _head_off(battle, mind, quarry, away)
    post = _nearest_objective(battle, mind, at)
    role.pull = weights.coast if outlook.winning else weights.press * (1 + weights.urgency * outlook.gone)
    role.pull *= max(mind.natures[index].power, 0.3)
    covers = post != NONE and (quarry == NONE or outlook.winning or distance(battle, at, post) > 2 * SCREEN)
    if covers or (post != NONE and _can_start_in(battle, index, post)):
        role.goal, role.standoff = (
            post,
            max(SCREEN, reach_of(battle, mind, index) // 2 if mind.natures[index].shells else 0),
        )
    elif quarry != NONE:
        role.goal, role.standoff = at, _standoff(battle, mind, index, quarry, cover_at(battle, mind.table, at))


def is_in_position(battle: Battle, mind: Mind, index: int, at: int) -> bool:
    """Whether a unit is near enough to its goal in a hex. One that fires directly from afar must also see it."""
    role = mind.roles[index]
    if role.goal == NONE or distance(battle, at, role.goal) > role.standoff:
        return False
    return role.standoff <= SCREEN or mind.natures[index].shells or sees(battle, at, role.goal)


@part
def _is_observer(battle: Battle, mind: Mind, index: int) -> bool:
    """Whether an unarmed unit is needed to direct the side's artillery, as no fighter may."""
    own, guns = battle.forces[mind.outlook.side], False
    for other in range(own.start, own.stop):
        guns = guns or (mind.natures[other].shells and battle.units[other].status <= OFF_BOARD)
    return guns and battle.profiles[battle.units[index].stance].directs


@part
def _set_out(battle: Battle, mind: Mind, index: int) -> None:
    """Give a unit its order, or else its errand if there is time for it."""
    role, nature, facts = mind.roles[index], mind.natures[index], battle.facts[index]
    role.goal, role.area, role.partner, role.standoff, role.prize, role.pull = NONE, NONE, NONE, 0, 0.0, 0.0
    if battle.groups[facts.group].go_to != NONE:
        role.area, role.prize, role.pull = battle.groups[facts.group].go_to, ORDER_PRIZE, ORDER_PRIZE / 4
    elif nature.errand_area != NONE and is_in_play(battle, index):
        role.area, role.prize, role.pull = nature.errand_area, nature.errand, mind.weights.advance * nature.errand * 2


@part
def time_by(battle: Battle, mind: Mind, index: int, mover: int, start: int) -> float:
    """The turns that a unit's task takes from a hex, at the pace of the unit `mover`."""
    role, facts = mind.roles[index], battle.facts[mover]
    field = field_from(battle, mind, role, facts.mover, start)
    if field == NONE or is_in_position(battle, mind, index, start):
        return 0.0
    walk = max(mind.outlook.short - role.standoff, 0) * POINT
    ride = mind.fields.costs[field + start] - max(role.standoff - mind.outlook.short, 0) * POINT
    return turns_for(max(ride, POINT if role.goal != NONE else 0), facts.speed) + turns_for(
        walk, battle.facts[index].speed
    )


@part
def _peril(battle: Battle, mind: Mind, carrier: int, passenger: int) -> float:
    """How much more harm a unit should expect aboard than on foot.

    An enemy that bears on it where it boards counts in full. One near its goal has the whole force to fire at.
    """
    goal, here, cover = mind.roles[passenger].goal, whereabouts(battle, passenger), mind.table.shape.open
    harm, company = 0.0, max(battle.forces[mind.outlook.side].fighters, 1)
    for row in range(mind.outlook.contacts):
        contact = mind.contacts[row]
        if contact.hex == NONE or not (contact.real or battle.now.turn == 0):
            continue
        more = usual_firepower(battle, mind, contact.unit, carrier, cover)
        more = contact.menace * max(more - usual_firepower(battle, mind, contact.unit, passenger, cover), 0.0)
        apart = distance(battle, contact.hex, here)
        if contact.real and (apart <= contact.charge or (apart <= contact.reach and sees(battle, contact.hex, here))):
            harm += more
        if goal == NONE or distance(battle, contact.hex, goal) <= CONTESTED:
            harm += more / company
    return harm


@part
def lift_saves(battle: Battle, mind: Mind, carrier: int, passenger: int) -> float:
    """The turns that a unit saves by a ride from where it is, beyond those that a ride must save."""
    seating, facts = battle.seatings[seating_of(battle, carrier, passenger)], battle.facts[carrier]
    side, here, left = facts.side, whereabouts(battle, passenger), turns_to_play(battle)
    if seating.place == NONE or facts.speed <= battle.facts[passenger].speed or not is_allowed(battle, side, LOAD):
        return -NEVER
    walk, ride = time_by(battle, mind, passenger, passenger, here), time_by(battle, mind, passenger, carrier, here)
    if battle.now.turn > 0:
        ride += seating.mount_cost / facts.speed
        fetch = _turns_to(battle, mind, carrier, here)
        ride += fetch + (0.5 if fetch > 0 else 0.0)
    if ride > left or not (is_allowed(battle, side, UNLOAD) or mind.roles[passenger].prize > 0):
        return -NEVER
    needed = walk > left and mind.roles[passenger].prize > 0
    bother = mind.weights.lift + mind.weights.riders * min(mind.natures[carrier].power, 1.5) ** 2
    peril = mind.weights.peril * _peril(battle, mind, carrier, passenger) if battle.facts[passenger].speed > 0 else 0.0
    return min(walk, left + 2.0) - ride - bother * (0.01 if needed else 1.0) - peril


@part
def _claim_by_lift(battle: Battle, mind: Mind, passenger: int) -> None:
    """A unit too slow for any objective on foot makes for one that nobody else can reach."""
    role, at = mind.roles[passenger], _nearest_objective(battle, mind, whereabouts(battle, passenger))
    if at != NONE and role.prize == 0 and not mind.spots[at].claimed and _may_hold(battle, passenger, at):
        mind.spots[at].claimed = True
        role.goal, role.standoff, role.prize = at, 0, mind.spots[at].prize
        role.pull = max(role.pull, mind.weights.advance * role.prize)


@part
def _offer_lift(battle: Battle, mind: Mind, carrier: int) -> None:
    own, role, best, most = battle.forces[mind.outlook.side], mind.roles[carrier], NONE, 0.0
    for index in range(own.start, own.stop):
        unit = battle.units[index]
        if battle.seatings[seating_of(battle, carrier, index)].place == NONE or unit.status != ON_MAP:
            continue
        if max(unit.carrier, unit.passenger, mind.roles[index].partner) == NONE and mind.roles[index].turns > 1:
            busy = unit.shaken > 0 or unit.spent or is_held_back(battle, index)
            saves = -NEVER if busy else lift_saves(battle, mind, carrier, index) + jitter(mind, index)
            if saves > most:
                best, most = index, saves
    if best != NONE:
        other = mind.roles[best]
        other.partner, role.partner = carrier, best
        role.goal, role.area, role.standoff = battle.units[best].hex, NONE, 0
        role.prize, role.pull = 0.0, 2 * max(other.pull, role.pull) + other.prize


@part
def give_tasks(battle: Battle, mind: Mind) -> None:
    own = battle.forces[mind.outlook.side]
    for index in range(own.start, own.stop):
        _set_out(battle, mind, index)
    if mind.outlook.objectives > 0:
        enemy = battle.forces[1 - mind.outlook.side]
        for index in range(enemy.start, enemy.stop):
            if is_in_play(battle, index):
                mind.roles[index].post = _nearest_objective(battle, mind, mind.roles[index].guess)
        _share_objectives(battle, mind)
    for index in range(own.start, own.stop):
        if _is_free(battle, mind, index) and (battle.facts[index].fights or _is_observer(battle, mind, index)):
            _hunt(battle, mind, index)
            if not battle.facts[index].fights:
                mind.roles[index].standoff = 2 * SCREEN
            elif battle.facts[index].on_foot:
                _claim_by_lift(battle, mind, index)
        here = whereabouts(battle, index)
        mind.roles[index].turns = time_by(battle, mind, index, index, here) if is_in_play(battle, index) else FAR
    for index in range(own.start, own.stop if battle.now.turn > 0 else 0):
        unit = battle.units[index]
        idle = unit.status == ON_MAP and max(unit.passenger, unit.carrier, mind.roles[index].partner) == NONE
        free = idle and not battle.facts[index].on_foot and battle.groups[battle.facts[index].group].go_to == NONE
        if free and battle.profiles[unit.stance].movement > 0 and not is_held_back(battle, index):
            _offer_lift(battle, mind, index)
