"""Setting up: who rides with whom, where the markers go, and where each unit stands."""

from simlab.battle.actions import choose
from simlab.battle.battle import Battle
from simlab.battle.declarations import POINT
from simlab.battle.memory import part
from simlab.battle.setting_up import can_mark, can_place, is_due
from simlab.battle.state import BLOCK, FORT, LOAD, MARK, MINES, PLACE, WAITING
from simlab.battle.terms import NONE
from simlab.battle.transport import can_load
from simlab.players.judgement.guessing import enemy_field, follow
from simlab.players.judgement.mind import WORST, Mind, jitter
from simlab.players.judgement.outlook import is_in_play, whereabouts
from simlab.players.judgement.positions import begin_journey, fighting, list_near, progress
from simlab.players.judgement.tasks import NEVER, lift_saves, time_by

WALKS = 12


@part
def _walk_from_area(battle: Battle, mind: Mind, index: int) -> float:
    """The fewest turns in which a unit could do its task on foot, from anywhere in its area."""
    area, least = battle.areas[battle.groups[battle.facts[index].group].area], NEVER
    for row in range(area.start, area.stop):
        least = min(least, time_by(battle, mind, index, index, battle.area_hexes[row]))
    return least


@part
def embark(battle: Battle, mind: Mind) -> bool:
    """Load the pair that saves most time. A unit that cannot come on by itself has first call."""
    own, most = battle.forces[mind.outlook.side], 0.0
    for passenger in range(own.start, own.stop):
        unit, facts = battle.units[passenger], battle.facts[passenger]
        if unit.status != WAITING or unit.carrier != NONE:
            continue
        stranded, walk = facts.speed == 0 and battle.groups[facts.group].turn > 0, -1.0
        for carrier in range(own.start, own.stop):
            if can_load(battle, carrier, passenger) and battle.facts[carrier].speed > facts.speed:
                walk = _walk_from_area(battle, mind, passenger) if walk < 0 else walk
                saves = min(lift_saves(battle, mind, carrier, passenger), walk - 1)
                saves = 50 - mind.natures[carrier].power if stranded else saves
                merit = saves + 0.1 * mind.natures[passenger].power + jitter(mind, carrier * 512 + passenger)
                if saves > 0 and merit > most:
                    choose(battle, LOAD, carrier, passenger, NONE, NONE, 0)
                    most = merit
    return most > 0


@part
def _worth_fortifying(battle: Battle, mind: Mind, at: int) -> float:
    """A fort goes to the most valuable units, and best to those that will stay in it."""
    merit, index = mind.spots[at].prize, battle.hexes[at].first
    while index != NONE:
        stays = battle.facts[index].speed == 0 or mind.roles[index].goal == at
        if battle.facts[index].side == mind.outlook.side:
            merit += mind.roles[index].value * (1.0 if stays else 0.5)
        index = battle.units[index].next
    return 0.0 if battle.hexes[at].markers & FORT else merit


def _site(battle: Battle, mind: Mind, at: int) -> float:
    """A hex's score for fighting. While it stays empty, that holds for each like unit that is placed in turn."""
    spot = mind.spots[at]
    if spot.scored != mind.outlook.sited or battle.hexes[at].first != NONE:
        spot.scored, spot.site = mind.outlook.sited, fighting(battle, mind, mind.journey, at, 0, False)
    return spot.site


@part
def place_unit(battle: Battle, mind: Mind) -> bool:
    """Place the next unit in its best hex. Those with objectives go first, then the strongest, and forts last."""
    own, index, first = battle.forces[mind.outlook.side], NONE, WORST
    for other in range(own.start, own.stop):
        rank = 100 * min(mind.roles[other].prize, 0.1) + mind.natures[other].power + jitter(mind, other)
        rank -= 1.0 if battle.facts[other].fort else 0.0
        if is_due(battle, other) and mind.roles[other].moved != 0 and rank > first:
            index, first = other, rank
    if index == NONE:
        return False
    mind.roles[index].moved = 0
    area, best, most = battle.areas[battle.groups[battle.facts[index].group].area], NONE, WORST
    list_near(battle, mind, index, whereabouts(battle, index), battle.sizes.hexes)
    begin_journey(battle, mind, mind.journey, index, NONE)
    outlook, kind = mind.outlook, battle.facts[index].type
    if outlook.sited_type != kind or outlook.sited_value != mind.journey.value:
        outlook.sited, outlook.sited_type, outlook.sited_value = outlook.search, kind, mind.journey.value
    for row in range(area.start, area.stop):
        at = battle.area_hexes[row]
        if can_place(battle, index, at):
            if battle.facts[index].fort:
                score = _worth_fortifying(battle, mind, at) + jitter(mind, at)
            else:
                score = progress(battle, mind, mind.journey, at) + _site(battle, mind, at)
            if score > most:
                best, most = at, score
    choose(battle, PLACE, index, NONE, best, NONE, 0)
    return True


@part
def _count_traffic(battle: Battle, mind: Mind) -> None:
    """Note in `Spot.hazard` how much of the enemy may pass through each hex, by walking each unit to its goal."""
    enemy = battle.forces[1 - mind.outlook.side]
    for at in range(battle.sizes.hexes):
        mind.spots[at].hazard = 0.0
    for index in range(enemy.start, enemy.stop):
        field = enemy_field(battle, mind, index) if is_in_play(battle, index) else NONE
        for _ in range(WALKS if field != NONE else 0):
            at, before = mind.roles[index].guess, NONE
            while at != before:
                rest = mind.fields.costs[field + at]
                mind.spots[at].hazard += mind.roles[index].value * (
                    1 + 0.2 * POINT / (POINT + rest) if rest > 0 else 0.5
                )
                at, before = follow(battle, mind, index, field, at, rest - 1), at


@part
def _best_site(battle: Battle, mind: Mind, group: int, marker: int) -> int:
    """Mines and blocks go where the enemy must pass, and not on each other."""
    area, best, most = battle.groups[group].area, NONE, WORST
    if marker != FORT:
        _count_traffic(battle, mind)
    for row in range(battle.areas[area].start, battle.areas[area].stop):
        at = battle.area_hexes[row]
        if can_mark(battle, group, marker, at):
            index = battle.hexes[at].first
            ours = index != NONE and battle.facts[index].side == mind.outlook.side
            if marker == FORT:
                merit = _worth_fortifying(battle, mind, at)
            else:
                merit = mind.spots[at].hazard * (0.2 if ours or battle.hexes[at].markers != 0 else 1.0)
            if merit + jitter(mind, at) > most:
                best, most = at, merit + jitter(mind, at)
    return best


@part
def place_marker(battle: Battle, mind: Mind) -> bool:
    for group in range(battle.sizes.groups):
        stock = battle.stocks[group]
        for marker in (FORT, BLOCK, MINES):
            left = stock.forts if marker == FORT else stock.blocks if marker == BLOCK else stock.mines
            at = (
                _best_site(battle, mind, group, marker)
                if left > 0 and battle.groups[group].side == mind.outlook.side
                else NONE
            )
            if at != NONE:
                choose(battle, MARK, NONE, group, at, marker, 0)
                return True
    return False
