"""Where a unit can go: the cost of a step, the hexes within one move, and distances over the whole map.

All of it goes by what the unit's side knows, so a hidden enemy bars nothing here.
"""

from simlab.battle.battle import Battle
from simlab.battle.memory import Long, part
from simlab.battle.sight import bearing, distance
from simlab.battle.state import BLOCK, MINES, ON_MAP, SMOKE, WAITING
from simlab.battle.terms import FAR, NONE
from simlab.battle.units import has_enemy, in_area, is_known, room_in

HEX_BITS = 14
UNREACHED = 1 << 30
MOST_HEXES_WITH_WAYS = 512
"""On a map no larger, the cost from each hex to each is kept for all of a variant's battles."""


def has_known_enemy(battle: Battle, side: int, at: int) -> bool:
    index = battle.hexes[at].first
    while index != NONE and battle.facts[index].side != side:
        if is_known(battle, index):
            return True
        index = battle.units[index].next
    return False


@part
def in_enemy_zone(battle: Battle, side: int, at: int) -> bool:
    """Whether an enemy is in a neighbouring hex."""
    for direction in range(6):
        near = battle.neighbours[at * 6 + direction]
        if near != NONE and has_enemy(battle, side, near):
            return True
    return False


def is_mined(battle: Battle, side: int, at: int) -> bool:
    """Whether the enemy of that side has mines in a hex. A side knows the way through its own."""
    return battle.hexes[at].markers & (MINES << 1 - side) != 0


def halts(battle: Battle, side: int, at: int) -> bool:
    """Whether a move must end on entering a hex."""
    if battle.hexes[at].markers & BLOCK or (battle.settings.mines_halt and is_mined(battle, side, at)):
        return True
    return battle.settings.zones and in_enemy_zone(battle, side, at)


def _is_barred(battle: Battle, index: int, at: int) -> bool:
    """An enemy bars a hex, and so does a full stack where something there may end the move."""
    side, there = battle.facts[index].side, battle.hexes[at]
    if there.first == NONE and there.wrecks == 0:
        return False
    if has_known_enemy(battle, side, at):
        return True
    risky = is_mined(battle, side, at) or there.barrage != NONE or halts(battle, side, at)
    return risky and room_in(battle, index, at) < 1


def _has_friend(battle: Battle, index: int, at: int) -> bool:
    first = battle.hexes[at].first
    if first == index:
        return battle.units[index].next != NONE
    return first != NONE and battle.facts[first].side == battle.facts[index].side


def turns_between(facing: int, direction: int) -> int:
    return min(abs(facing - direction), 6 - abs(facing - direction))


def step_cost(battle: Battle, index: int, here: int, direction: int, facing: int) -> int:
    """What it costs a unit with that facing to leave a hex in a direction, or NONE if terrain or the edge forbids."""
    facts, side = battle.facts[index], here * 6 + direction
    row = facts.mover * battle.sizes.hexes * 6 + side
    cost, there = battle.costs[row], battle.neighbours[side]
    if cost == NONE:
        return NONE
    if not battle.roads[side]:
        cost += facts.turn_cost * turns_between(facing, direction)
    elif battle.settings.crowded_roads and (_has_friend(battle, index, here) or _has_friend(battle, index, there)):
        cost = battle.crowded_costs[row]
    if battle.now.smoky > 0 and battle.hexes[there].markers & SMOKE and not facts.on_foot:
        return cost * battle.settings.smoke_cost // 100
    return cost


def entry_cost(battle: Battle, index: int, at: int) -> int:
    """What it costs a unit to come onto the map in a hex, or NONE if it may not stand there."""
    return battle.entry_costs[battle.facts[index].mover * battle.sizes.hexes + at]


def _affords(battle: Battle, index: int, spent: int, first_step: bool) -> bool:
    unit = battle.units[index]
    return spent <= unit.points or (first_step and unit.fresh and (battle.settings.always_one_hex or unit.hex == NONE))


@part
def _from_platoon(battle: Battle, index: int, at: int) -> int:
    """The range to the nearest other unit of its platoon on the map, or 0 if there is none."""
    nearest = FAR
    for other in range(battle.facts[index].platoon, battle.sizes.units):
        if battle.facts[other].platoon != battle.facts[index].platoon:
            break
        if other != index and battle.units[other].status == ON_MAP:
            nearest = min(nearest, distance(battle, at, battle.units[other].hex))
    return 0 if nearest == FAR else nearest


@part
def can_stop(battle: Battle, index: int, at: int) -> bool:
    """Whether a move may end in a hex: there is room, and the unit is in command there or nearer to being so."""
    if room_in(battle, index, at) < 1:
        return False
    here, within = battle.units[index].hex, battle.settings.command_range
    if within == FAR or here == NONE:
        return True
    apart = _from_platoon(battle, index, at)
    return apart <= within or apart < _from_platoon(battle, index, here)


@part
def longest_move(battle: Battle, index: int, size: int) -> int:
    """How many of the first `size` hexes of `Battle.listed` make a legal move for a unit."""
    unit, side = battle.units[index], battle.facts[index].side
    here, facing, spent, longest = unit.hex, unit.facing, 0, 0
    for step in range(min(size, battle.sizes.longest_path)):
        there, cost = battle.listed[step], NONE
        if not 0 <= there < battle.sizes.hexes:
            break
        if here == NONE:
            if in_area(battle, battle.groups[battle.facts[index].group].area, there):
                cost = entry_cost(battle, index, there)
        elif distance(battle, here, there) == 1:
            direction = bearing(battle, here, there) // 2
            cost, facing = step_cost(battle, index, here, direction, facing), direction
        here, spent = there, spent + cost
        if cost == NONE or not _affords(battle, index, spent, step == 0) or _is_barred(battle, index, there):
            break
        longest = step + 1 if can_stop(battle, index, there) else longest
        if halts(battle, side, there):
            break
    return longest


def push(heap: list[Long], size: int, key: int) -> None:
    while size > 0 and heap[(size - 1) >> 1] > key:
        heap[size], size = heap[(size - 1) >> 1], (size - 1) >> 1
    heap[size] = key


def pop(heap: list[Long], size: int) -> int:
    """Take the least key from a heap that will have `size` left."""
    least, last, at = heap[0], heap[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += 1 if heap[child + 1] < heap[child] else 0
        if heap[child] >= last:
            break
        heap[at], at = heap[child], child
    heap[at] = last
    return least


def _enqueue(queue: list[Long], head: int, tail: int, cost: int, at: int) -> None:
    """Add a hex to a sorted queue. Within one move, costs come so nearly in order that this beats a heap."""
    while tail > head and queue[tail - 1] >> HEX_BITS > cost:
        queue[tail], tail = queue[tail - 1], tail - 1
    queue[tail] = cost << HEX_BITS | at


def forget_search(battle: Battle) -> None:
    for place in range(battle.work.found):
        battle.spent[battle.found[place]] = NONE
    battle.work.found = 0


@part
def explore(battle: Battle, index: int) -> int:
    """Find the hexes that a unit can enter with the movement that it has left, and return how many they are.

    They are left in `Battle.found`, cheapest first, after the unit's own hex if it is on the map. `Battle.spent` has
    each one's cost. Ask `can_stop` before ending a move in one, and `route` for the path.
    """
    return explore_avoiding(battle, index, 0)


@part
def explore_avoiding(battle: Battle, index: int, markers: int) -> int:
    """The same, without stepping into a hex that has any of those markers."""
    unit, side, queue, head, tail = battle.units[index], battle.facts[index].side, battle.heap, 0, 0
    forget_search(battle)
    if unit.status == WAITING:
        area = battle.areas[battle.groups[battle.facts[index].group].area]
        for place in range(area.start, area.stop):
            at = battle.area_hexes[place]
            cost = entry_cost(battle, index, at)
            if cost != NONE and _affords(battle, index, cost, True) and not _is_barred(battle, index, at):
                battle.spent[at], battle.came_from[at] = cost, NONE
                _enqueue(queue, head, tail, cost, at)
                tail += 1
    else:
        battle.spent[unit.hex], battle.came_from[unit.hex], queue[0], tail = 0, NONE, unit.hex, 1
    while head < tail:
        key, head = queue[head], head + 1
        spent, here = key >> HEX_BITS, key & ((1 << HEX_BITS) - 1)
        if spent != battle.spent[here]:
            continue
        battle.found[battle.work.found] = here
        battle.work.found += 1
        if here != unit.hex and (spent >= unit.points or halts(battle, side, here)):
            continue
        turned = battle.facts[index].turn_cost > 0 and battle.came_from[here] != NONE
        facing = bearing(battle, battle.came_from[here], here) // 2 if turned else unit.facing
        for direction in range(6):
            there = battle.neighbours[here * 6 + direction]
            if there == NONE or 0 <= battle.spent[there] <= spent:
                continue
            cost = step_cost(battle, index, here, direction, facing)
            if cost == NONE or 0 <= battle.spent[there] <= spent + cost or battle.hexes[there].markers & markers:
                continue
            if _affords(battle, index, spent + cost, here == unit.hex) and not _is_barred(battle, index, there):
                battle.spent[there], battle.came_from[there] = spent + cost, here
                _enqueue(queue, head, tail, spent + cost, there)
                tail += 1
    return battle.work.found


@part
def route(battle: Battle, index: int, end: int) -> int:
    """Write the path to a hex that the last search found in `Battle.listed`, and return its length."""
    size, at = 0, end
    while at != NONE and at != battle.units[index].hex:
        size, at = size + 1, battle.came_from[at]
    at = end
    for step in range(size):
        battle.listed[size - 1 - step], at = at, battle.came_from[at]
    return size


@part
def spread(battle: Battle, mover: int, costs: list[int], start: int) -> None:
    """Work out what it costs a class of mover to reach the nearest goal from each hex, with no units in the way.

    `costs[start + hex]` must be 0 for each goal and `UNREACHED` for the rest. A goal that the mover cannot enter is
    reached from the next hex.
    """
    heap, waiting, hexes = battle.heap, 0, battle.sizes.hexes
    for at in range(hexes):
        if costs[start + at] == 0:
            heap[waiting], waiting = at, waiting + 1
    while waiting > 0:
        waiting -= 1
        key = pop(heap, waiting)
        spent, there = key >> HEX_BITS, key & ((1 << HEX_BITS) - 1)
        for direction in range(6 if spent == costs[start + there] else 0):
            here = battle.neighbours[there * 6 + direction]
            if here != NONE:
                cost = battle.costs[(mover * hexes + here) * 6 + (direction + 3) % 6]
                cost = 1 if spent == 0 and battle.entry_costs[mover * hexes + there] == NONE else cost
                if cost != NONE and spent + cost < costs[start + here]:
                    costs[start + here] = spent + cost
                    push(heap, waiting, spent + cost << HEX_BITS | here)
                    waiting += 1


@part
def spread_from_hex(battle: Battle, mover: int, goal: int, costs: list[int], start: int) -> None:
    """The same for one goal, which another battle on the map may have worked out.

    Other threads may be writing the same figures, so they count as known only if every one is there.
    """
    hexes = battle.sizes.hexes
    kept, row = hexes <= MOST_HEXES_WITH_WAYS, (mover * hexes + goal) * hexes
    least = 0 if kept else NONE
    for at in range(hexes if kept else 0):
        costs[start + at] = battle.ways[row + at] - 1
        least = min(least, costs[start + at])
    if least == NONE:
        for at in range(hexes):
            costs[start + at] = 0 if at == goal else UNREACHED
        spread(battle, mover, costs, start)
        for at in range(hexes if kept else 0):
            battle.ways[row + at] = costs[start + at] + 1


@part
def explore_retreats(battle: Battle, index: int) -> int:
    """Find where a unit's retreat may end, and return how many such hexes there are. `route` gives each path.

    They are the last so many of `Battle.found`. Each step is further away, and into no enemy's hex or zone.
    """
    unit, facts = battle.units[index], battle.facts[index]
    forget_search(battle)
    battle.found[0], battle.spent[unit.hex], battle.came_from[unit.hex] = unit.hex, 0, NONE
    count, place, ends = 1, 0, 0
    while place < count and battle.spent[battle.found[place]] < unit.retreat:
        here = battle.found[place]
        place, steps = place + 1, battle.spent[here] + 1
        for direction in range(6):
            there = battle.neighbours[here * 6 + direction]
            if battle.costs[(facts.mover * battle.sizes.hexes + here) * 6 + direction] == NONE:
                continue
            if battle.spent[there] != NONE or distance(battle, unit.hex, there) != steps:
                continue
            if has_enemy(battle, facts.side, there) or (
                battle.settings.zones and in_enemy_zone(battle, facts.side, there)
            ):
                continue
            if steps < unit.retreat or room_in(battle, index, there) > 0:
                battle.found[count], battle.spent[there], battle.came_from[there] = there, steps, here
                count, ends = count + 1, ends + (1 if steps == unit.retreat else 0)
    battle.work.found = count
    return ends
