"""Choosing attacks and resolving them. Every kind of attack goes through here.

A side weighs each target by the exact odds of the most economical attack on it, times its doctrine's weight and the
chance that the attacks already declared leave it standing. It declares the best, and weighs again. Units left over
join a declared attack only if that improves its odds.
"""

from simlab.battle.strip.pieces import BattleDice, rolled, suffer, survey, test_for
from simlab.battle.strip.records import (
    ASSAULT,
    CHANCE_SCALE,
    COUNTERATTACK,
    FIRE,
    INDIRECT,
    OPPORTUNITY,
    OVERRUN,
    Phase,
    Piece,
    Shot,
    Side,
    StripState,
    Volley,
)
from simlab.battle.terms import NONE, RANGING_TEST, RANGING_TURNS
from simlab.core.rules import subroutine

UNAVAILABLE = -2
"""The `volley` of a unit that cannot attack in this phase."""
RANGED_IN = 4.0
"""How much more a target appeals once indirect fire has begun to range in on it."""


def shot_at(field: StripState, attack_kind: int, firer: Piece, target: Piece) -> int:
    """The firer's shot at the target, spotting apart."""
    distance = 1 if firer.off_board else field.settings.gap - firer.advance - target.advance
    if distance > firer.reach or (attack_kind >= OVERRUN and distance > 1):
        return NONE
    if firer.off_board or distance > field.settings.sight:
        if attack_kind != FIRE and attack_kind != INDIRECT:
            return NONE
        attack_kind = INDIRECT
    return field.shot_at[
        attack_kind * field.settings.kind_stride + firer.row + target.column + field.band_at[firer.bands + distance]
    ]


def is_spotted(field: StripState, target: Piece, eye: int) -> bool:
    profile = field.profiles[target.profile]
    active = field.now.clock - target.noticed <= len(field.phases)
    sight = 1 if field.now.smoke > 0 else field.settings.sight
    return field.settings.gap - eye - target.advance <= min(
        profile.seen_active if active else profile.seen_still, sight
    )


def climb(field: StripState, shot: Shot, strength: int) -> int:
    """The attack that a combined strength makes."""
    step = shot.last_step
    while step > shot.first_step and field.strength_steps[step].strength > strength:
        step -= 1
    return field.strength_steps[step].attack


def copy_volley(source: Volley, to: Volley) -> None:
    to.target, to.shot, to.attack, to.value = source.target, source.shot, source.attack, source.value
    to.size, to.limited, to.joiners = source.size, source.limited, source.joiners
    to.strength, to.conditional_strength = source.strength, source.conditional_strength


@subroutine
def gather(field: StripState, side: Side, attack_kind: int, volley: Volley) -> None:
    """Add free units to a volley, strongest first, and mark them `chosen` in that order.

    A new volley stops at the best value for each unit, and a declared one at the fewest that give the best value.
    """
    target, draft, fresh = field.pieces[volley.target], field.draft, volley.size == 0
    directed = is_spotted(field, target, side.director)
    for index in range(side.start, side.stop):
        firer = field.pieces[index]
        firer.chosen = 0
        firer.offer = shot_at(field, attack_kind, firer, target) if firer.volley == NONE else NONE
        if firer.offer != NONE and not directed and field.shots[firer.offer].attack_kind == INDIRECT:
            firer.offer = NONE
        if attack_kind == COUNTERATTACK and field.volleys[target.volley].target != index:
            firer.offer = NONE
    volley.joiners = 0
    copy_volley(volley, draft)
    while True:
        joiner = _next_joiner(field, side, draft)
        if joiner == NONE:
            return
        firer = field.pieces[joiner]
        _join(field, draft, firer.offer)
        firer.chosen, firer.offer = draft.joiners, NONE
        if draft.value * volley.size >= volley.value * draft.size if fresh else draft.value > volley.value:
            copy_volley(draft, volley)
        lead = field.shots[draft.shot]
        if lead.family == NONE or draft.strength >= field.strength_steps[lead.last_step].strength:
            return


def _next_joiner(field: StripState, side: Side, draft: Volley) -> int:
    best, best_value, best_strength, last = NONE, -1.0, -1, NONE
    for index in range(side.start, side.stop):
        offer = field.pieces[index].offer
        if offer in (NONE, last):
            continue
        shot, last = field.shots[offer], offer
        value = shot.value if draft.size == 0 else 0.0
        if draft.size > 0 and (shot.family == NONE or shot.family != field.shots[draft.shot].family):
            continue
        if shot.limited and draft.limited >= field.settings.together:
            continue
        if value > best_value or (value == best_value and shot.strength > best_strength):
            best, best_value, best_strength = index, value, shot.strength
    return best


def _join(field: StripState, draft: Volley, offer: int) -> None:
    shot = field.shots[offer]
    if draft.size == 0 or shot.rank > field.shots[draft.shot].rank:
        draft.shot = offer
    draft.size += 1
    draft.joiners += 1
    draft.limited += 1 if shot.limited else 0
    draft.strength += shot.strength
    draft.conditional_strength += (
        shot.strength if shot.conditional_shot == NONE else field.shots[shot.conditional_shot].strength
    )
    if draft.size == 1:
        draft.attack, draft.value = shot.attack, shot.value
    else:
        draft.attack = climb(field, field.shots[draft.shot], draft.strength)
        draft.value = field.attacks[draft.attack].value


def _may_attack(piece: Piece, phase: Phase, side: Side) -> bool:
    if piece.row == NONE or piece.panics or (piece.spent and not phase.spent):
        return False
    if (phase.attack_kind == INDIRECT and not piece.off_board) or (phase.on_foot and not piece.on_foot):
        return False
    if phase.attack_kind == OVERRUN and not (side.moves and piece.movement_left >= piece.overrun_cost):
        return False
    return phase.movers or not (piece.advancing or piece.moved)


def _is_open(field: StripState, target: Piece, attack_kind: int, eye: int) -> bool:
    if target.column == NONE or (attack_kind == OPPORTUNITY and not target.moving):
        return False
    if attack_kind == COUNTERATTACK:
        return target.volley >= 0
    return attack_kind >= OVERRUN or is_spotted(field, target, eye)


@subroutine
def _weigh(field: StripState, side: Side, attack_kind: int, index: int) -> None:
    """Draft the best attack on a target in the next free volley, and set the target's appeal by it."""
    target, volley = field.pieces[index], field.volleys[field.now.volleys]
    volley.target, volley.value = index, 0.0
    volley.size = volley.limited = volley.strength = volley.conditional_strength = 0
    gather(field, side, attack_kind, volley)
    weight = target.weight
    if target.passenger != NONE and field.pieces[target.passenger].mounted:
        weight += field.pieces[target.passenger].weight
    if volley.size > 0 and target.ranging > 0 and field.shots[volley.shot].attack_kind == INDIRECT:
        weight *= RANGED_IN
    target.appeal = weight * target.survival * volley.value / max(volley.size, 1)


def _is_like(target: Piece, other: Piece) -> bool:
    """Whether two targets must appeal alike, so that only one need be weighed."""
    return (
        target.column == other.column
        and target.profile == other.profile
        and target.advance == other.advance
        and target.noticed == other.noticed
        and target.moving == other.moving
        and target.weight == other.weight
        and target.survival == other.survival
        and target.ranging == other.ranging
        and target.passenger == other.passenger
        and max(target.volley, other.volley) < 0
    )


def _weigh_the_like(field: StripState, enemy: Side, weighed: int, before: float) -> None:
    """Hand a target's new appeal on to those after it that are like it, and had the appeal that it had before."""
    for index in range(weighed + 1, enemy.stop):
        if field.pieces[index].appeal != before or not _is_like(field.pieces[index], field.pieces[weighed]):
            return
        field.pieces[index].appeal = field.pieces[weighed].appeal


def _commit(field: StripState, side: Side, number: int) -> int:
    """Give the chosen units to a volley, and return how many they are."""
    volley = field.volleys[number]
    for index in range(side.start, side.stop):
        firer = field.pieces[index]
        if 0 < firer.chosen <= volley.joiners:
            firer.volley, firer.spent = number, True
    damage = field.shots[volley.shot].damage if volley.size == 1 else field.attacks[volley.attack].damage
    if damage > 0:
        side.busy = True
        field.now.stirred = field.now.turn
    elif field.shots[volley.shot].attack_kind == ASSAULT:  # on another turn, fire might first have disrupted its target
        field.now.unsettled = field.now.turn
    return volley.joiners


def _most_appealing(field: StripState, enemy: Side) -> int:
    best, appeal = NONE, 0.0
    for index in range(enemy.start, enemy.stop):
        if field.pieces[index].appeal > appeal:
            best, appeal = index, field.pieces[index].appeal
    return best


@subroutine
def declare(field: StripState, side: Side, enemy: Side, phase: Phase) -> None:
    survey(field, side)
    survey(field, enemy)
    if phase.attack_kind >= OVERRUN and field.settings.gap - side.front - enemy.front > 1:
        return
    free, now, first_volley = 0, field.now, field.now.volleys
    for index in range(side.start, side.stop):
        piece = field.pieces[index]
        if piece.volley < 0:
            piece.volley = NONE if _may_attack(piece, phase, side) else UNAVAILABLE
            free += 1 if piece.volley == NONE else 0
    if free == 0:
        return
    for index in range(enemy.start, enemy.stop):
        target = field.pieces[index]
        target.survival, target.appeal = 1.0, 0.0
        if index > enemy.start and _is_like(target, field.pieces[index - 1]):
            target.appeal = field.pieces[index - 1].appeal
        elif _is_open(field, target, phase.attack_kind, side.eye):
            _weigh(field, side, phase.attack_kind, index)
    drafted = NONE
    while free > 0:
        index = _most_appealing(field, enemy)
        if index == NONE:
            break
        target = field.pieces[index]
        appeal = target.appeal
        if index != drafted:
            _weigh(field, side, phase.attack_kind, index)
        drafted = index
        if target.appeal >= appeal:  # otherwise its best firers have been taken, and another target may now be better
            drafted = NONE
            free -= _commit(field, side, now.volleys)
            spared = (
                0.0 if field.settings.once_per_target else 1.0 - field.attacks[field.volleys[now.volleys].attack].kill
            )
            target.survival *= spared
            target.appeal *= spared
            now.volleys += 1
        else:
            _weigh_the_like(field, enemy, index, appeal)
    for number in range(first_volley, now.volleys):
        if free > 0:
            gather(field, side, phase.attack_kind, field.volleys[number])
            free -= _commit(field, side, number)


def _ranges_in(dice: BattleDice, field: StripState, target: Piece) -> bool:
    """Whether indirect fire falls on its target. Each turn running on one spot improves the chance."""
    turn, delay = field.now.turn, field.settings.barrage_delay
    if target.shelled != turn:
        target.ranging = target.ranging + 1 if target.shelled == turn - 1 else 1
        target.shelled = turn
        side = field.sides[1 - target.side]
        if target.ranging == 1 and side.points_used < field.settings.registered_points:
            side.points_used += 1
            target.ranging += field.settings.spotting_turns
    if target.ranging <= delay:
        dice.note("  The guns are not ready.")
        return False
    test = test_for(field, target, RANGING_TEST + min(target.ranging - delay, RANGING_TURNS) - 1)
    if test != NONE:
        if rolled(dice, field, test).lands == 0:
            target.ranging = min(target.ranging, delay + RANGING_TURNS - 2)
            return False
        if field.settings.stays_on_target:
            target.ranging = delay + RANGING_TURNS
    return True


def _attack_of(dice: BattleDice, field: StripState, volley: Volley) -> int:
    shot = field.shots[volley.shot]
    if shot.conditional_shot == NONE or dice.roll(CHANCE_SCALE) > field.settings.frequency:
        return volley.attack
    dice.note("  The chance condition holds.")
    conditional_shot = field.shots[shot.conditional_shot]
    return conditional_shot.attack if volley.size == 1 else climb(field, conditional_shot, volley.conditional_strength)


def put_off_all_but_small_arms(field: StripState) -> None:
    for piece in field.pieces:
        if piece.volley >= 0:
            volley = field.volleys[piece.volley]
            if field.pieces[volley.target].armoured or field.shots[volley.shot].attack_kind == ASSAULT:
                piece.spent, volley.size = False, 0


@subroutine
def resolve(dice: BattleDice, field: StripState) -> None:
    """Roll every declared attack. A unit that is lost in the meantime still makes its own."""
    for number in range(field.now.volleys):
        volley = field.volleys[number]
        if volley.size == 0:
            continue
        target, attack_kind = field.pieces[volley.target], field.shots[volley.shot].attack_kind
        side = field.sides[1 - target.side]
        for index in range(side.start, side.stop):
            if field.pieces[index].volley == number:
                field.pieces[index].noticed = field.now.clock
                distance = field.settings.gap - field.pieces[index].advance - target.advance
                dice.note("{:unit} {:way} {:unit}{:range}.", index, attack_kind, volley.target, distance)
        if not target.alive:
            dice.note("  The target is already out of the fight.")
        elif attack_kind != INDIRECT or _ranges_in(dice, field, target):
            attack = field.attacks[_attack_of(dice, field, volley)]
            harms = attack.harms + 2 * dice.resolve(field.words, attack)
            suffer(dice, field, volley.target, field.harms[harms])
            recoil = field.harms[harms + 1]
            if recoil.steps + recoil.shaken + recoil.retreat > 0:
                _recoil(dice, field, side, number, harms + 1)
    if field.now.volleys > 0:
        for piece in field.pieces:
            piece.volley = NONE
        field.now.volleys = 0


@subroutine
def _recoil(dice: BattleDice, field: StripState, side: Side, number: int, harm: int) -> None:
    """Harm to the attackers falls on one of them: the cheapest."""
    cheapest = NONE
    for index in range(side.start, side.stop):
        piece = field.pieces[index]
        if (
            piece.volley == number
            and piece.alive
            and (cheapest == NONE or piece.points < field.pieces[cheapest].points)
        ):
            cheapest = index
    if cheapest != NONE:
        suffer(dice, field, cheapest, field.harms[harm])
