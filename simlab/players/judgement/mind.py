"""What the player keeps in mind."""

from dataclasses import dataclass

from simlab.battle.battle import Battle
from simlab.battle.memory import Long, Short, blank, record
from simlab.battle.terms import NONE
from simlab.players.choices import Luck
from simlab.players.goals import Fields, new_fields
from simlab.players.judgement.firepower import Firepower, new_firepower
from simlab.players.judgement.weights import Weights

WORST = -1e9
"""Lower than any score."""
APPROACHES = 3
"""At the set-up, each enemy is imagined at so many places on its way."""
MOST_JITTER = 65_536e-10


@dataclass
class Nature:
    """What holds for a unit throughout a scenario.

    Attributes:
        power: Its worth as a fighter against this enemy, where the average is 1.
        bounty: The victory points that its loss would give the enemy.
        errand, errand_area: Those that it would gain by reaching an area or leaving from it, and that area.
        leaves: It gains them by leaving.
        stride: The hexes of open ground that it covers in a turn.
        shells, rushes, overruns, reacts: It has attacks of the ways `SHELLING` to `IN_PASSING`.
    """

    power: float = 0.0
    bounty: float = 0.0
    errand: float = 0.0
    errand_area: int = NONE
    stride: int = 0
    leaves: bool = False
    shells: bool = False
    rushes: bool = False
    overruns: bool = False
    reacts: bool = False


@dataclass
class Role:
    """What is thought of a unit now. Each of the clocks says in which phase something holds.

    Attributes:
        value: What its loss would cost its side.
        danger: For an enemy, the harm that it is about to do.
        left: For an enemy, the chance that it outlasts the attacks that have been declared.
        guess, seen_at: For an enemy, where it is thought to be, and where it had last been seen at the time.
        guessed: The turn of that guess.
        goal, area: The hex, or else the area, that it makes for.
        standoff: How near to that hex is near enough.
        prize, pull: What arriving in time is worth, and what each turn of the way costs.
        turns: How long the way is.
        quarry: The enemy that it hunts.
        post: For an enemy, the objective that it is nearest to.
        partner: The carrier that is coming for it, or the passenger that it is fetching.
        reserve: What it gives up by attacking now.
        use, use_on, other_use: The best that its attack could do, on which enemy, and the best on any other.
        priced, moved, dropping: When `reserve` was worked out, it had made its move, and it meant to unload.
    """

    value: float = 0.0
    danger: float = 0.0
    left: float = 1.0
    prize: float = 0.0
    pull: float = 0.0
    turns: float = 0.0
    reserve: float = 0.0
    use: float = 0.0
    other_use: float = 0.0
    use_on: int = NONE
    guess: int = NONE
    seen_at: int = NONE
    guessed: int = NONE
    goal: int = NONE
    area: int = NONE
    standoff: int = 0
    partner: int = NONE
    quarry: int = NONE
    post: int = NONE
    priced: int = NONE
    moved: int = NONE
    dropping: int = NONE


@dataclass
class Contact:
    """An enemy where it is, or where it is expected.

    Attributes:
        menace: The share of its firepower that a unit in its sights should reckon with.
        lure: What destroying it is worth, if it is really there.
        wanted: What the side could do to it if it were spotted.
        hex: NONE for artillery off the board.
        lunge, charge: The range from which it can move and attack, and from which it can overrun.
        within: The range from which it is spotted.
        eyes: What it adds to the range at which it spots, or NONE if it spots nothing.
        watchers, watcher: How many of the side spot it, and one of them.
        real: It is known to be there.
        posted: It is armed, and likely to stay there.
        reacts: It may take opportunity fire.
    """

    menace: float = 0.0
    lure: float = 0.0
    wanted: float = 0.0
    unit: int = NONE
    hex: int = NONE
    facing: int = 0
    reach: int = 0
    lunge: int = 0
    charge: int = 0
    within: int = 0
    eyes: int = 0
    watchers: int = 0
    watcher: int = NONE
    real: bool = False
    posted: bool = False
    reacts: bool = False


@dataclass
class Outlook:
    """The position as a whole.

    Attributes:
        scale: The victory points, in thousandths, that count as 1.
        gone: The share of the game that has been played.
        caution: Its fear of fire, as things stand.
        side: Whose mind this is.
        clock: The phase for which it holds.
        contacts, near: How many contacts there are, and how many of them bear on the unit in hand.
        objectives: How many hexes score for being held.
        centre: The middle of the side's force.
        salt: A chance number, by which ties are broken.
        search: Counts the units that have been in hand, to date what is noted of each hex.
        sited, sited_type, sited_value: The search in which the set-up began on units of this type and value.
        studied: The units' natures have been worked out.
        winning: The side would win if the game ended now.
        exposed: The enemy will attack again before the game ends.
        barrages: Some of the side's guns are ranging in.
        obstacles, guarded: There are mines or blocks; and those, or any other dangers, to go round.
        in_hand: The unit that is being moved.
        short: How many hexes short of its goal the last field that was asked for ends.
        group: The best size for the attack that was last weighed.
    """

    scale: float = 1.0
    gone: float = 0.0
    caution: float = 0.0
    side: int = 0
    clock: int = NONE
    contacts: int = 0
    near: int = 0
    objectives: int = 0
    centre: int = NONE
    salt: Long = 0
    search: Long = 0
    sited: Long = 0
    sited_type: int = NONE
    sited_value: float = 0.0
    studied: bool = False
    winning: bool = False
    exposed: bool = True
    barrages: bool = False
    guarded: bool = False
    obstacles: bool = False
    in_hand: int = NONE
    group: int = 0
    short: int = 0


@dataclass
class Journey:
    """The terms on which hexes are scored for one unit.

    Attributes:
        value: What is at stake in its hex.
        prospects: Its liking for a hex from which it could attack in later turns.
        turns_left: The turns of movement that it has after this move.
        delay: Turns that it needs besides the way itself.
        unit, traveller: Who is scored, and whose task counts: itself or its passenger.
        field, beyond: Where the costs of the way start in `Fields.costs`, or NONE; and what to add to them.
        speed: Its movement in a turn.
        way: How it could attack later in this turn if it stayed, or NONE.
        strikes, overruns: It could attack after moving, and while moving.
        spots: Others could use what it sees.
    """

    value: float = 0.0
    prospects: float = 0.0
    turns_left: float = 0.0
    delay: float = 0.0
    unit: int = NONE
    traveller: int = NONE
    field: int = NONE
    beyond: int = 0
    speed: int = 0
    way: int = NONE
    strikes: bool = False
    overruns: bool = False
    spots: bool = False


@dataclass
class Choice:
    """The search for the best move of the unit in hand.

    Attributes:
        score, hex, drops: The best so far, and whether it unloads there.
        still: The score for staying where it is.
        most: A generous guess at the most that the fighting could add to a score.
        drop_cost: The movement that unloading takes, or NONE if it may not.
        bounds: An area that it must not leave, or NONE.
        reactions: The enemy may fire at it as it moves.
    """

    most: float = 0.0
    still: float = 0.0
    drop_cost: int = NONE
    bounds: int = NONE
    reactions: bool = False
    score: float = 0.0
    hex: int = NONE
    drops: bool = False


@dataclass
class Spot:
    """What is noted of a hex.

    Attributes:
        prize: The victory points that turn on holding it.
        hazard, search: The risk in passing through it, and the `Outlook.search` for which that holds.
        scored: The last search in which it was scored.
        site: What it scored then for fighting, if that was at the set-up.
        claimed: A unit has been told to take it or guard it.
        cost, came_from, reached: The cheapest way there that a search for a detour has found, and which search.
    """

    prize: float = 0.0
    hazard: float = 0.0
    site: float = 0.0
    search: Long = 0
    reached: Long = 0
    scored: Long = 0
    cost: int = 0
    came_from: int = NONE
    claimed: bool = False


@dataclass
class Mind:
    weights: Weights
    luck: Luck
    fields: Fields
    table: Firepower
    outlook: Outlook
    natures: list[Nature]  # [unit]
    roles: list[Role]  # [unit]
    contacts: list[Contact]
    near: list[Short]  # rows of `contacts`
    spots: list[Spot]  # [hex]
    objectives: list[Short]
    journey: Journey  # of the unit in hand
    on_foot: Journey  # of its passenger, were it to get down
    choice: Choice
    path: list[Short]
    able: list[Short]  # units that could join an attack
    merits: list[float]  # of each of those
    shelter: list[float]  # [type, cover] 1 more than the share of harm that the cover saves


def new_mind(battle: Battle, side: int, weights: Weights) -> Mind:
    units, hexes, table = battle.sizes.units, battle.sizes.hexes, battle.shared(new_firepower)
    return Mind(
        record(weights),
        record(Luck()),
        new_fields(battle),
        table,
        record(Outlook(side=side)),
        blank(Nature, units),
        blank(Role, units),
        blank(Contact, (1 + APPROACHES) * units),
        blank(Short, (1 + APPROACHES) * units),
        blank(Spot, hexes),
        blank(Short, hexes),
        record(Journey()),
        record(Journey()),
        record(Choice()),
        blank(Short, hexes + 1),
        blank(Short, units),
        blank(float, units),
        blank(float, table.shape.types * table.shape.covers),
    )


def jitter(mind: Mind, key: int) -> float:
    """A chance amount, too small to matter but for breaking ties."""
    mixed = (mind.outlook.salt + key * 40_503) * 1_103_515_245 & 0x7FFFFFFF
    return ((mixed ^ mixed >> 15) * 1_664_525 >> 12 & 0xFFFF) * 1e-10
