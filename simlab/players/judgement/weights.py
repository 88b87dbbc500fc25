"""What a player cares about, and how much."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """All are above 0. These are `standard`'s, which were settled by self-play over many scenarios.

    Attributes:
        material: A unit's worth as a fighter, beside the victory points that hang on it.
        caution: Fear of the fire that a hex is under.
        wariness: Fear of enemies that would have to move before they attack.
        concealment: Trust in not being spotted.
        numbers: Trust that the enemy's fire will be spread over several units.
        boldness: Liking for a hex from which it can attack in this turn.
        prospects: The same, for the next turn.
        ambush: The same, for where the enemy is likely to go.
        scouting: Liking for a hex from which it spots for others.
        press, coast: The pull towards the enemy, when the side is not winning and when it is.
        urgency: How much the first of those grows as time runs out.
        advance: The pull towards an objective.
        haste: Dislike of leaving an objective until late.
        guard: The worth of staying on an objective, beside that of taking it.
        focus: Preference for enemies that are near objectives.
        cohesion: Dislike of being far from the rest of the force.
        spacing: Dislike of sharing a hex.
        cover: Liking for ground that protects it, under fire or not.
        range: The share of its best firepower for which a unit closes in.
        danger: How much more an enemy is worth for the harm that it is about to do.
        shaking: The worth of disrupting a unit, as a multiple of the game's own figure.
        steadiness: Preference for firing over moving.
        patience: The share of its best odds for which opportunity fire waits.
        lift: The turns that a ride must save.
        riders: The further turns that a ride on an armed vehicle must save.
        dismount: Readiness to get down.
        detour: How far it goes out of its way to avoid fire.
        smoke: Readiness to lay smoke.
        interruption: Fear that opportunity fire will cut a move short.
        closing: The share of the pull towards an enemy that is left once it is in range.
        constancy: Preference for the distant enemy that it is already hunting.
        prudence: How many times as cautious it is while its side is winning.
        grab: The worth of taking an objective early, beside that of having it at the end.
        thoroughness: About how many hexes of open ground it samples for a move.
        passing: Fear of opportunity fire and mines, beside that of other fire.
        massing: Preference for a few strong attacks over many weak ones.
        daring_cost: Fear of the losses that its own attacks may bring.
        peril: The further turns that a ride must save, for the harm that the passenger would escape on foot.
        stranding: The most turns that are held against setting a passenger down short of its goal.
        siting: How much more a field of fire counts for a passenger that cannot move once it is down.
    """

    material: float = 2.5
    caution: float = 0.4
    wariness: float = 0.13
    concealment: float = 2.8
    numbers: float = 0.24
    boldness: float = 0.91
    prospects: float = 0.63
    ambush: float = 0.52
    scouting: float = 0.12
    press: float = 0.69
    coast: float = 0.14
    urgency: float = 0.87
    advance: float = 0.23
    haste: float = 0.95
    guard: float = 0.5
    focus: float = 1.1
    cohesion: float = 0.011
    spacing: float = 0.029
    cover: float = 0.23
    range: float = 0.71
    danger: float = 2.3
    shaking: float = 0.68
    steadiness: float = 2.8
    patience: float = 0.39
    lift: float = 2.0
    riders: float = 4.7
    dismount: float = 0.22
    detour: float = 0.94
    smoke: float = 2.7
    interruption: float = 2.4
    closing: float = 0.16
    constancy: float = 0.54
    prudence: float = 0.78
    grab: float = 0.069
    thoroughness: float = 16.0
    passing: float = 1.0
    massing: float = 0.87
    daring_cost: float = 1.3
    peril: float = 20.0
    stranding: float = 4.0
    siting: float = 5.0
