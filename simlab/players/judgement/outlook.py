"""Sizing up the position, once in a phase: what each unit is worth, and where the enemy is and will be."""

from simlab.battle.battle import Battle
from simlab.battle.constants import HEXES_HELD
from simlab.battle.declarations import ORDERS
from simlab.battle.memory import part
from simlab.battle.score import leading_side
from simlab.battle.sight import distance, hex_at, sees
from simlab.battle.state import BLOCK, OFF_BOARD, ON_MAP, WAITING
from simlab.battle.terms import FAR, NONE
from simlab.battle.units import in_area, is_known, spotting_range
from simlab.players.choices import pick
from simlab.players.judgement.firepower import cover_at
from simlab.players.judgement.guessing import expect, locate
from simlab.players.judgement.mind import APPROACHES, Contact, Mind
from simlab.players.judgement.study import best_firepower, reach_of

UNARMED = 0.15
"""The power that a unit is credited with for whatever else it can do."""
GUESSED, EXPECTED, SHAKEN = 0.6, 0.25, 0.25
"""The share of its menace that an enemy keeps if it is hidden, if it has yet to get there, and if it cannot fire."""


def is_in_play(battle: Battle, index: int) -> bool:
    return battle.units[index].status <= ON_MAP


def whereabouts(battle: Battle, index: int) -> int:
    """Where one of the side's own units is, or the middle of the area in which it will start."""
    unit = battle.units[index]
    return unit.seen_at if unit.hex == NONE else unit.hex


@part
def is_held(battle: Battle, side: int, at: int) -> bool:
    """Whether a side has all that it can get from an objective."""
    for number in range(battle.sizes.scores):
        score = battle.scores[number]
        if score.count == HEXES_HELD and in_area(battle, score.area, at):
            held = battle.held[score.held + battle.area_places[score.area * battle.sizes.hexes + at]]
            if held != (score.of == side):
                return False
    return True


@part
def _value_units(battle: Battle, mind: Mind) -> None:
    """A unit's worth as a fighter runs out with the clock, unless the game is to the last unit."""
    fighting = mind.weights.material * (1.0 if battle.sizes.scores == 0 else (1.02 - mind.outlook.gone) ** 0.5)
    for index in range(battle.sizes.units):
        nature, role = mind.natures[index], mind.roles[index]
        last = 0.5 if battle.sizes.scores == 0 and battle.facts[index].fights else 0.0
        role.value = nature.bounty + nature.errand + last + fighting * max(nature.power, UNARMED)
        role.danger, role.left = 0.0, 1.0


def stake_in(battle: Battle, mind: Mind, index: int) -> float:
    """The value of a unit and its passenger."""
    passenger = battle.units[index].passenger
    return mind.roles[index].value + (0.0 if passenger == NONE else mind.roles[passenger].value)


@part
def _find_centre(battle: Battle, mind: Mind) -> int:
    own, q, r, count = battle.forces[mind.outlook.side], 0, 0, 0
    for index in range(own.start, own.stop):
        due = battle.groups[battle.facts[index].group].turn <= battle.now.turn
        if is_in_play(battle, index) and due and battle.facts[index].fights and battle.facts[index].speed > 0:
            place = battle.places[whereabouts(battle, index)]
            q, r, count = q + place.q, r + place.r, count + 1
    if count == 0:
        return NONE
    best, least = NONE, 1e9
    for corner in range(4):
        there_q, there_r = q // count + corner // 2, r // count + corner % 2
        dq, dr = there_q - q / count, there_r - r / count
        off = dq * dq + dr * dr + dq * dr + 1e-6 * pick(battle, mind.luck, 100)
        if off < least and hex_at(battle, there_q, there_r) != NONE:
            best, least = hex_at(battle, there_q, there_r), off
    return best


@part
def _add_contact(battle: Battle, mind: Mind, index: int, at: int, real: bool) -> None:
    contact, nature, unit = mind.contacts[mind.outlook.contacts], mind.natures[index], battle.units[index]
    mind.outlook.contacts += 1
    contact.unit, contact.hex, contact.real, contact.reach = index, at, real, reach_of(battle, mind, index)
    contact.menace, contact.lure, contact.wanted = 1.0, mind.roles[index].value, 0.0
    contact.watchers, contact.watcher, contact.facing, contact.within, contact.eyes = 0, NONE, 0, FAR, 0
    contact.lunge, contact.charge, contact.reacts, contact.posted = 0, 0, False, False
    moves = not battle.groups[battle.facts[index].group].hold
    if real:
        profile = battle.profiles[unit.stance]
        contact.menace = (1.0 if profile.firer != NONE else SHAKEN) * (1 - 0.7 * unit.lost / battle.facts[index].steps)
        contact.lure, contact.facing, contact.within = (
            stake_in(battle, mind, index),
            unit.facing,
            spotting_range(battle, index),
        )
        contact.eyes, moves = profile.sees_further if profile.spots else NONE, moves and profile.movement > 0
        contact.reacts = nature.reacts and profile.firer != NONE
    if moves and nature.stride > 0 and at != NONE:
        contact.lunge = nature.stride + contact.reach if nature.rushes else 0
        contact.charge = max(nature.stride - 1, 1) if nature.overruns else 0


@part
def _weigh_contact(battle: Battle, mind: Mind, contact: Contact) -> bool:
    """Work out what an enemy and the side can do to each other as they stand. Return whether it has a target."""
    own, index, table = battle.forces[mind.outlook.side], contact.unit, mind.table
    company, worst, aimed, help_ = 0.0, 0.0, False, 0.0
    for other in range(own.start, own.stop):
        unit = battle.units[other]
        if unit.status == OFF_BOARD and contact.hex != NONE:
            help_ += best_firepower(battle, mind, other, index, cover_at(battle, table, contact.hex), 1)
        if unit.status != ON_MAP or unit.carrier != NONE:
            continue
        apart = 1 if contact.hex == NONE else max(distance(battle, contact.hex, unit.hex), 1)
        if apart > max(contact.reach + mind.natures[other].stride, battle.facts[other].reach, 12):
            continue
        clear = contact.hex == NONE or sees(battle, contact.hex, unit.hex)
        harm = 0.0
        if clear and unit.spotted:
            harm = best_firepower(battle, mind, index, other, cover_at(battle, table, unit.hex), apart)
        aimed, worst = aimed or harm > 0.05, max(worst, harm * stake_in(battle, mind, other))
        closing = battle.facts[other].fights and apart <= max(contact.reach, contact.lunge) + mind.natures[other].stride
        company += 1.0 if harm > 0 else 0.5 if closing else 0.0
        if contact.hex != NONE:
            eyes, shells = battle.profiles[unit.stance], mind.natures[other].shells
            if clear and eyes.spots and apart <= contact.within + eyes.sees_further:
                contact.watchers, contact.watcher = contact.watchers + 1, other
            if (clear and apart > contact.within) or (shells and not clear):
                help_ += best_firepower(battle, mind, other, index, cover_at(battle, table, contact.hex), apart)
    if contact.real:
        mind.roles[index].danger = worst * contact.menace if mind.outlook.exposed else 0.0
        contact.lure += mind.weights.danger * mind.roles[index].danger
    contact.menace /= 1 + mind.weights.numbers * max(company - 1, 0.0)
    contact.wanted = min(help_, 1.0) * contact.lure
    return aimed


@part
def _list_contacts(battle: Battle, mind: Mind) -> None:
    outlook, enemy, turn = mind.outlook, battle.forces[1 - mind.outlook.side], battle.now.turn
    outlook.contacts, outlook.guarded = 0, battle.now.smoky > 0 or outlook.obstacles
    for index in range(enemy.start, enemy.stop):
        unit, due = battle.units[index], battle.groups[battle.facts[index].group].turn
        if unit.status == OFF_BOARD and due <= turn + 1:
            _add_contact(battle, mind, index, NONE, False)
            _weigh_contact(battle, mind, mind.contacts[outlook.contacts - 1])
        if not is_in_play(battle, index):
            continue
        known = unit.status == ON_MAP and is_known(battle, index)
        at, engaged = locate(battle, mind, index), False
        if known and unit.carrier != NONE:
            continue
        if unit.status == ON_MAP or due == 0:
            _add_contact(battle, mind, index, at, known)
            contact = mind.contacts[outlook.contacts - 1]
            engaged = _weigh_contact(battle, mind, contact)
            contact.posted = known and battle.facts[index].fights and (unit.moved == 0 or engaged)
            contact.reacts = contact.reacts if known else mind.natures[index].reacts and unit.status == ON_MAP
            outlook.guarded = outlook.guarded or contact.posted or contact.reacts
            contact.menace *= 1.0 if known else GUESSED
            contact.lure *= 1.0 if known else GUESSED
        coming = not engaged and turn < battle.sizes.turns and (unit.status != WAITING or turn == 0 or due <= turn + 1)
        for _ in range((APPROACHES if turn == 0 else 1) if coming else 0):
            ahead = expect(battle, mind, index, at)
            if ahead != at:
                _add_contact(battle, mind, index, ahead, False)
                contact = mind.contacts[outlook.contacts - 1]
                contact.menace, contact.lunge, contact.charge = EXPECTED * mind.weights.wariness, 0, 0
                contact.lure *= mind.weights.ambush


@part
def _is_exposed(battle: Battle, side: int) -> bool:
    """Whether the enemy will attack again."""
    for row in range(battle.now.phase, battle.sizes.phases):
        phase = battle.phases[row]
        if phase.step == ORDERS and phase.attacks != 0 and (battle.now.leader + phase.player) % 2 != side:
            return True
    return battle.now.turn < battle.sizes.turns


@part
def size_up(battle: Battle, mind: Mind) -> None:
    outlook = mind.outlook
    outlook.clock, outlook.salt = battle.now.clock, pick(battle, mind.luck, 1 << 14) * 65_537
    outlook.gone, outlook.sited_type = battle.now.turn / battle.sizes.turns, NONE
    outlook.winning, outlook.exposed = leading_side(battle) == outlook.side, _is_exposed(battle, outlook.side)
    outlook.caution = mind.weights.caution * (mind.weights.prudence if outlook.winning else 1.0)
    outlook.centre = _find_centre(battle, mind)
    if battle.now.turn <= 1:
        outlook.obstacles = False
        for at in range(battle.sizes.hexes):
            outlook.obstacles = outlook.obstacles or battle.hexes[at].markers >= BLOCK
    outlook.barrages = False
    for index in range(battle.forces[outlook.side].start, battle.forces[outlook.side].stop):
        outlook.barrages = outlook.barrages or battle.units[index].ranging > 0
    _value_units(battle, mind)
    _list_contacts(battle, mind)
