"""Choosing moves, and when to load, unload, turn and leave the map."""

from simlab.battle.actions import choose, is_allowed, is_legal
from simlab.battle.battle import Battle
from simlab.battle.declarations import FOOT, ORDERS, POINT, VEHICLES
from simlab.battle.memory import part
from simlab.battle.moves import give_movement
from simlab.battle.reach import can_stop, entry_cost, explore, explore_avoiding, in_enemy_zone, is_mined
from simlab.battle.sight import bearing, distance
from simlab.battle.state import EXIT, LOAD, MINES, MOVE, ON_MAP, TURN, UNLOAD
from simlab.battle.terms import FAR, NONE
from simlab.battle.transport import can_unload
from simlab.battle.units import in_area, room_in, seating_of
from simlab.players.goals import gains_by_leaving
from simlab.players.judgement.firepower import ON_FLANK, STANDING, cover_at, firepower
from simlab.players.judgement.mind import MOST_JITTER, WORST, Mind, jitter
from simlab.players.judgement.outlook import stake_in, whereabouts
from simlab.players.judgement.positions import begin_journey, fighting, is_late, list_near, progress
from simlab.players.judgement.routes import list_path, plan_detour, safest_path

COVER_LOOKS = 2.5
"""How much likelier a hex with cover is to be sampled."""


def _inertia(mind: Mind, index: int) -> float:
    """What a move must gain. A unit with nowhere to go does not fidget."""
    return 0.03 * mind.roles[index].value if mind.journey.field == NONE else 0.003


def _leaves_from(battle: Battle, mind: Mind, at: int) -> bool:
    """Whether the unit in hand means to leave the map from a hex. One that has been sent to fetch another does not."""
    area = mind.roles[mind.journey.traveller].area
    return mind.natures[mind.journey.traveller].leaves and area != NONE and in_area(battle, area, at)


@part
def _dropping(battle: Battle, mind: Mind, index: int, at: int) -> float:
    """The score of a hex for a carrier that sets its passenger down there."""
    journey, passenger = mind.journey, battle.units[index].passenger
    if entry_cost(battle, passenger, at) == NONE or room_in(battle, passenger, at) < (
        1 if at == battle.units[index].hex else 2
    ):
        return WORST
    both, journey.value = journey.value, mind.roles[index].value
    score = fighting(battle, mind, journey, at, 0, True) + fighting(battle, mind, mind.on_foot, at, 0, True)
    journey.value, role = both, mind.roles[passenger]
    stranded = progress(battle, mind, journey, at) - role.prize - mind.weights.stranding * role.pull
    return score + max(progress(battle, mind, mind.on_foot, at), stranded) + mind.weights.dismount * role.value


@part
def _most_to_gain(battle: Battle, mind: Mind, index: int) -> float:
    """A generous guess at the best that `fighting` could give, so that hopeless hexes need no closer look."""
    weights, journey, lure, wanted = mind.weights, mind.journey, 0.0, 0.0
    for row in range(mind.outlook.near):
        contact = mind.contacts[mind.near[row]]
        if contact.hex != NONE:
            wanted = max(wanted, contact.wanted)
            if battle.facts[index].fights:
                cover = cover_at(battle, mind.table, contact.hex)
                way = ON_FLANK if battle.settings.reads_facing else STANDING
                lure = max(
                    lure, contact.lure * max(firepower(battle, mind.table, way, index, contact.unit, cover, 1), 0.3)
                )
    now = weights.boldness if journey.strikes or journey.overruns else 0.0
    shelter = weights.cover * journey.value * (1.0 if mind.outlook.near > 0 else 0.1)
    return lure * (1.2 * weights.prospects + now) + weights.scouting * wanted + shelter


@part
def _set_terms(battle: Battle, mind: Mind, index: int, row: int) -> None:
    """Take a unit in hand for a move in the phase `row`."""
    unit, journey, choice = battle.units[index], mind.journey, mind.choice
    here, passenger, phase, side = unit.hex, unit.passenger, battle.phases[row], mind.outlook.side
    list_near(battle, mind, index, whereabouts(battle, index), 2 * unit.points // POINT + (0 if here != NONE else FAR))
    begin_journey(battle, mind, journey, index, row)
    if here != NONE:
        plan_detour(battle, mind, journey, here)
    choice.drop_cost = NONE
    if passenger != NONE:
        begin_journey(battle, mind, mind.on_foot, passenger, NONE)
        journey.delay += 1.0
        if phase.transport and not unit.handled and is_allowed(battle, side, UNLOAD):
            choice.drop_cost = battle.seatings[seating_of(battle, index, passenger)].dismount_cost
    ordered = battle.groups[battle.facts[journey.traveller].group].go_to
    choice.bounds = ordered if ordered != NONE and here != NONE and in_area(battle, ordered, here) else NONE
    choice.reactions = phase.reactions & battle.forces[1 - side].attacks != 0
    choice.most = _most_to_gain(battle, mind, index)


@part
def _consider(battle: Battle, mind: Mind, at: int) -> None:
    """Score a hex that the unit in hand can reach, and keep it if it is the best so far."""
    journey, choice, index = mind.journey, mind.choice, mind.journey.unit
    unit, role = battle.units[index], mind.roles[journey.traveller]
    if mind.spots[at].scored == mind.outlook.search or at == unit.hex:
        return
    mind.spots[at].scored = mind.outlook.search
    along, spare, gone = progress(battle, mind, journey, at), unit.points - battle.spent[at], False
    if spare >= battle.facts[index].exit_cost and _leaves_from(battle, mind, at):
        along += role.pull + role.prize * (1.0 if journey.turns_left == 0 else 0.3)
        gone = True
    may_drop = choice.drop_cost != NONE and spare >= max(choice.drop_cost, 1)
    if along + choice.most <= choice.score and not may_drop:
        return
    if choice.bounds != NONE and not in_area(battle, choice.bounds, at):
        return
    score = along + (0.0 if gone else fighting(battle, mind, journey, at, spare, battle.settings.moving_reveals))
    dropped = _dropping(battle, mind, index, at) if may_drop else WORST
    if max(score, dropped) > choice.score and can_stop(battle, index, at):
        risk = safest_path(battle, mind, index, at, unit.points, choice.reactions) if mind.outlook.guarded else 0.0
        net = max(score, dropped) - mind.outlook.caution * mind.weights.passing * risk * journey.value
        net -= (
            0.0
            if unit.hex == NONE
            else min(mind.weights.interruption * risk, 0.8) * (max(score, dropped) - choice.still)
        )
        if net > choice.score:
            choice.hex, choice.score, choice.drops = at, net, dropped > score


@part
def _look_round(battle: Battle, mind: Mind, count: int) -> None:
    """Consider the hexes that `explore` found.

    Where there are very many, it takes the objectives, the furthest along the way, those next to the enemy and a
    sample of the rest that favours cover. Then it works outwards from the best, for as long as that improves.
    """
    table, field, choice = mind.table, mind.journey.field, mind.choice
    share, furthest, least = mind.weights.thoroughness / count, NONE, 1e18
    for place in range(count if field != NONE else 0):
        at = battle.found[place]
        if mind.fields.costs[field + at] < least and mind.fields.costs[field + at] + jitter(mind, at) < least:
            furthest, least = at, mind.fields.costs[field + at] + jitter(mind, at)
    if furthest != NONE:
        _consider(battle, mind, furthest)
    salt = mind.journey.unit * 977
    for place in range(count - 1, -1, -1):
        at = battle.found[place]
        chance = share if cover_at(battle, table, at) == table.shape.open else COVER_LOOKS * share
        if jitter(mind, at + salt) < chance * MOST_JITTER or mind.spots[at].prize > 0:
            _consider(battle, mind, at)
    for row in range(mind.outlook.near if mind.journey.strikes or mind.journey.overruns else 0):
        if mind.contacts[mind.near[row]].real:
            _look_next_to(battle, mind, mind.contacts[mind.near[row]].hex)
    centre = NONE
    while choice.hex not in (centre, NONE):
        centre = choice.hex
        _look_next_to(battle, mind, centre)


def _look_next_to(battle: Battle, mind: Mind, centre: int) -> None:
    for direction in range(6):
        at = battle.neighbours[centre * 6 + direction]
        if at != NONE and battle.spent[at] != NONE:
            _consider(battle, mind, at)


@part
def find_best(battle: Battle, mind: Mind, index: int, row: int) -> None:
    """Fill in `Mind.choice` for a unit that has its movement for the phase `row`."""
    unit, journey, choice, here = battle.units[index], mind.journey, mind.choice, battle.units[index].hex
    _set_terms(battle, mind, index, row)
    choice.hex, choice.score, choice.drops = here, WORST, False
    if here != NONE:
        choice.score = progress(battle, mind, journey, here) + _inertia(mind, index)
        choice.score += fighting(battle, mind, journey, here, unit.points, unit.moved > 0)
        if choice.drop_cost != NONE and (unit.fresh or unit.points >= choice.drop_cost or can_unload(battle, index)):
            score = _dropping(battle, mind, index, here)
            choice.score, choice.drops = max(score, choice.score), score > choice.score
    choice.still = choice.score
    count = explore(battle, index) if unit.points > 0 else 0
    if count > 0:
        _look_round(battle, mind, count)
    mined = False
    for place in range(count if mind.outlook.obstacles else 0):
        mined = mined or is_mined(battle, mind.outlook.side, battle.found[place])
    if mined:  # the cheapest paths may cross mines where dearer ones do not
        best, mind.outlook.search = choice.score, mind.outlook.search + 1
        _look_round(battle, mind, explore_avoiding(battle, index, MINES << 1 - mind.outlook.side))
        if choice.score == best:
            explore(battle, index)


@part
def next_move_phase(battle: Battle, index: int) -> int:
    """The phase of this turn in which a unit could move, but not if it attacked now; or NONE."""
    player, mover = battle.phases[battle.now.phase].player, FOOT if battle.facts[index].on_foot else VEHICLES
    for row in range(battle.now.phase + 1, battle.sizes.phases):
        phase = battle.phases[row]
        if phase.step == ORDERS and phase.player == player and phase.movers & mover:
            return NONE if phase.after_fire else row
    return NONE


@part
def gain_by_moving(battle: Battle, mind: Mind, index: int, row: int) -> float:
    """How much better a unit would do to move in the phase `row` than to attack from where it is, the attack apart."""
    unit, journey = battle.units[index], mind.journey
    points, fresh, halted, pinned = unit.points, unit.fresh, unit.halted, unit.pinned
    give_movement(battle, index, battle.phases[row])
    find_best(battle, mind, index, row)
    leaves = mind.natures[journey.traveller].leaves and unit.points > 0 and gains_by_leaving(battle, index)
    unit.points, unit.fresh, unit.halted, unit.pinned = points, fresh, halted, pinned
    journey.way, journey.strikes, journey.overruns = NONE, False, False
    stay = progress(battle, mind, journey, unit.hex) + fighting(battle, mind, journey, unit.hex, 0, True)
    if leaves:
        return stake_in(battle, mind, index)
    leaving = _leaves_from(battle, mind, mind.choice.hex)
    missed = is_late(battle, mind, journey, unit.hex) and (
        leaving or not is_late(battle, mind, journey, mind.choice.hex)
    )
    gain = max(mind.choice.score - _inertia(mind, index) - stay, 0.0)
    return max(gain / mind.weights.steadiness, min(gain, mind.roles[journey.traveller].prize) if missed else 0.0)


def _tries(battle: Battle, verb: int, index: int, target: int, kind: int) -> bool:
    choose(battle, verb, index, target, NONE, kind, 0)
    return is_legal(battle)


@part
def _face_danger(battle: Battle, mind: Mind, index: int) -> bool:
    """Turn towards the enemy that could do most harm to a flank."""
    unit, worst, facing = battle.units[index], 0.0, NONE
    cover = cover_at(battle, mind.table, unit.hex)
    for row in range(mind.outlook.contacts):
        contact = mind.contacts[row]
        if contact.hex not in (NONE, unit.hex) and battle.facts[contact.unit].fights:
            apart = distance(battle, unit.hex, contact.hex)
            harm = firepower(battle, mind.table, ON_FLANK, contact.unit, index, cover, min(apart, contact.reach))
            if harm * contact.menace / (2 + apart) > worst:
                way = bearing(battle, unit.hex, contact.hex)
                near = way % 2 == 1 and (unit.facing - way // 2 - 1) % 6 < 3
                worst, facing = harm * contact.menace / (2 + apart), (way // 2 + (1 if near else 0)) % 6
    return facing != NONE and _tries(battle, TURN, index, NONE, facing)


@part
def _finish_move(battle: Battle, mind: Mind, index: int) -> bool:
    """What a unit does where it stands, before or after moving."""
    unit, role = battle.units[index], mind.roles[index]
    if unit.status != ON_MAP:
        return False
    if gains_by_leaving(battle, index) and _tries(battle, EXIT, index, NONE, NONE):
        return True
    if role.dropping == battle.now.clock and _tries(battle, UNLOAD, index, NONE, NONE):
        role.moved = NONE
        return True
    fetching = role.partner != NONE and battle.facts[index].speed > battle.facts[role.partner].speed
    if fetching and _tries(battle, LOAD, index, role.partner, NONE):
        role.moved = NONE
        return True
    turns = role.moved == battle.now.clock and battle.facts[index].turn_cost > 0 and battle.settings.reads_facing
    return turns and _face_danger(battle, mind, index)


@part
def _move(battle: Battle, mind: Mind, index: int) -> bool:
    unit, role, choice = battle.units[index], mind.roles[index], mind.choice
    role.moved = battle.now.clock
    if role.partner != NONE and battle.facts[index].speed < battle.facts[role.partner].speed:
        return False  # it waits for its lift
    find_best(battle, mind, index, battle.now.phase)
    role.dropping = battle.now.clock if choice.drops else NONE
    if choice.hex in (unit.hex, NONE):
        return False
    kept = battle.seatings[seating_of(battle, index, unit.passenger)].dismount_cost if choice.drops else 0
    kept += (
        max(battle.facts[index].overrun_cost, 2 * POINT)
        if mind.journey.overruns and in_enemy_zone(battle, mind.outlook.side, choice.hex)
        else 0
    )
    kept += battle.facts[index].exit_cost if mind.natures[mind.journey.traveller].leaves else 0
    budget = max(battle.spent[choice.hex], unit.points - kept)
    safest_path(battle, mind, index, choice.hex, budget, choice.reactions)
    size = list_path(battle, mind, index, choice.hex)
    choose(battle, MOVE, index, NONE, NONE, NONE, size)
    return size > 0


@part
def march(battle: Battle, mind: Mind) -> bool:
    """Choose the side's next piece of movement, if any is left. Those nearest their goals go first, to make room."""
    own, outlook = battle.forces[mind.outlook.side], mind.outlook
    while True:
        index = outlook.in_hand
        if index != NONE:
            if _finish_move(battle, mind, index):
                return True
            able = battle.units[index].points > 0 or can_unload(battle, index)
            if mind.roles[index].moved != battle.now.clock and able:
                if _move(battle, mind, index):
                    return True
                continue
            mind.roles[index].moved = battle.now.clock
        outlook.in_hand, least = NONE, 1e9
        for other in range(own.start, own.stop):
            unit = battle.units[other]
            if mind.roles[other].moved != battle.now.clock and (
                unit.points > 0 or (unit.passenger != NONE and unit.status == ON_MAP)
            ):
                role = mind.roles[other if unit.passenger == NONE else unit.passenger]
                way = role.turns * battle.facts[other if unit.passenger == NONE else unit.passenger].speed
                place = min(way, 1e6) + 1e4 * jitter(mind, other)
                if place < least:
                    outlook.in_hand, least = other, place
        if outlook.in_hand == NONE:
            return False
