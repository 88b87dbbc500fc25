"""Positions with one plain answer, which `standard` must find on nearly every run of the dice."""

import pytest

from simlab.battle.replay import events
from tests.battle.conftest import shipped
from tests.battle.tabletop import hexes_of, job_of

pytestmark = pytest.mark.slow
GAMES = 20


def games(red, blue, ground=None, variant=("panzerblitz", "pb2"), **options):
    job = job_of(shipped(*variant), red, blue, ground, ("standard", "standard"), **options)
    return [Game(events(job, 1, trial)) for trial in range(GAMES)]


class Game:
    def __init__(self, happened):
        self.events, self.winner = happened, happened[-1]["winner"]
        self.names = {one["unit"]: one["name"] for one in happened if one["action"] == "place"}

    def of(self, action, side="red", **wanted):
        wanted |= {"action": action, "side": side}
        return [one for one in self.events if wanted.items() <= one.items()]

    def visited(self, side="red"):
        return {at for one in self.of("move", side) for at in one["path"][1:]}

    def first_targets(self):
        return [self.names[one] for one in self.of("attack")[0]["targets"]]


def nearly_always(results):
    return sum(map(bool, results)) >= 0.9 * GAMES


def holding(at, units):
    return [{"at": at, "units": units, "hold": True}]


def block(columns, rows):
    return " ".join(f"{column:02}{row:02}" for column in columns for row in rows)


def hold(area, side="red", points=1):
    return {"side": side, "count": "hexes_held", "area": area, "points": points}


KILLS = [{"side": side, "count": "destroyed"} for side in ("red", "blue")]


def test_a_lift_in_time():
    """Only the riflemen can take the hex, and on foot it is too far."""
    score = [hold("2003") | {"count": "units_in", "units": "Rifle company"}]
    red = {"0103": "Rifle company", "0303": "Soviet Halftrack"}
    played = games(red, holding("0109", "German Truck"), hexes_of(20, 9), turns=6, score=score)
    assert nearly_always(one.winner == "red" for one in played)


def test_a_covered_route():
    """The straight way is under the gun. The way behind the woods is longer, and there is time for it."""
    ground = hexes_of(21, 12, {"woods": block(range(4, 19), [7])})
    score = [hold("2106", points=2), *KILLS]
    played = games({"0106": "Soviet Halftrack"}, holding("1102", "75 mm anti-tank gun"), ground, turns=6, score=score)
    assert nearly_always(one.winner == "red" and not one.of("attack", "blue") for one in played)


def test_a_causeway_to_queue_on():
    """A unit that stops on the road slows all those behind it."""
    ground = hexes_of(13, 7, {"swamp": block(range(5, 10), range(1, 8))}, roads=block(range(1, 14), [4]))
    score = [{"side": "red", "count": "exited", "area": "east edge"}]
    red, blue = {"0101..0207": "8x T-34c"}, holding("0301", "German Truck")
    played = games(red, blue, ground, ("panzerblitz", "original"), turns=2, score=score)
    assert nearly_always(one.events[-1]["points"]["red"] == 8 for one in played)


def test_the_dangerous_unit_is_shot_first():
    played = games({"0503": "SU-85"}, holding("0407", "Nashorn") + holding("0607", "Lynx"), turns=3, score=KILLS)
    assert nearly_always(one.first_targets() == ["Nashorn"] for one in played)


def test_fire_is_concentrated():
    """Apart, the shots are at 1-1 and cannot kill. Together they are at 4-1, which always does."""
    red, blue = {"0403": "2x T-34c", "0603": "2x T-34c"}, holding("0408", "Tiger I") + holding("0608", "Tiger I")
    played = games(red, blue, variant=("panzerblitz", "original"), turns=3, score=KILLS)
    assert nearly_always(len(one.of("attack")[0]["units"]) == 4 for one in played)


def test_the_last_turn_is_for_the_objective():
    """A shot could gain one point. The hex is worth three."""
    score = [hold("0902", points=3), *KILLS]
    played = games({"0303": "T-34c"}, holding("0307", "Lynx"), turns=1, score=score)
    assert nearly_always("0902" in one.visited() for one in played)


def test_a_winning_side_sits_tight():
    """The riflemen hold the town, and have nothing to gain in the open."""
    ground, score = hexes_of(terrain={"town": "0506"}), [hold("0506", points=3), hold("0506", "blue", 3), *KILLS]
    played = games({"0506": "Rifle company"}, holding("0511", "Wespe, Panzer IV"), ground, turns=4, score=score)
    assert nearly_always(not one.visited() for one in played)


def test_a_gun_sets_up_in_cover_with_a_field_of_fire():
    ground, score = hexes_of(15, 9, {"woods": "1105"}), [hold("1505", "blue", 3), *KILLS]
    blue = [{"enters": "west edge", "units": "2x Panzer IV"}]
    played = games({"1002..1408": "76.2 mm anti-tank gun"}, blue, ground, turns=5, score=score)
    assert nearly_always(one.of("place")[0]["hex"] == "1105" for one in played)


def test_mines_go_in_the_gap():
    ground = hexes_of(13, 9, {"swamp": block([7], (1, 2, 3, 4, 6, 7, 8, 9))})
    red = [{"at": "0701..0909", "units": "Rifle company", "mines": 1}]
    played = games(red, {"0105": "2x Panzer IV"}, ground, turns=4, score=[hold("1305", "blue")])
    assert nearly_always(one.of("marker")[0]["hex"] == "0705" for one in played)


def test_mines_are_left_alone_if_there_is_a_way_round():
    ground = hexes_of(15, 9, roads=block(range(1, 16), [5]))
    blue = [*holding("0109", "German Truck"), {"at": "0705", "mines": 1}]
    played = games({"0105": "2x T-34c"}, blue, ground, turns=2, score=[hold("1505", points=3)])
    assert nearly_always(one.winner == "red" and "0705" not in one.visited() for one in played)


def test_a_scout_spots_for_the_guns():
    """Nobody can see the riflemen in the woods until the scouts walk up to them."""
    ground = hexes_of(15, 9, {"woods": "1205"})
    red = [*holding("0605", "2x SU-152"), {"at": "0505", "units": "Recon company"}]
    played = games(red, holding("1205", "Rifle platoon"), ground, turns=6, score=KILLS)
    assert nearly_always(any(one.names[hit["units"][0]] == "SU-152" for hit in one.of("attack")) for one in played)


def test_a_group_goes_where_it_is_told_and_when():
    red = [{"at": "0101", "units": "2x T-34c", "go_to": "0911..0912", "wait_until": 3}]
    for one in games(red, holding("0112", "German Truck"), turns=6, score=[hold("0301", points=5)]):
        moves = one.of("move")
        assert min(move["turn"] for move in moves) == 3
        assert set({move["unit"]: move["path"][-1] for move in moves}.values()) <= {"0911", "0912"}


@pytest.mark.parametrize(("forbid", "overruns"), [([], True), (["overrun"], False)])
def test_a_side_does_without_what_is_forbidden(forbid, overruns):
    """The tanks' guns cannot see the truck in this one turn, but their tracks can."""
    ground = hexes_of(terrain={"woods": "0503"})
    red = [{"at": "0502", "units": "2x T-34c"}, *holding("0510", "Recon company")]
    options = {"turns": 1, "score": KILLS, "sides": {"red": {"forbid": forbid}}}
    played = games(red, holding("0506", "German Truck"), ground, **options)
    assert {bool(one.of("attack", procedure="overrun")) for one in played} == {overruns}


def test_a_gun_comes_into_action_before_its_truck_is_lost():
    """The objective is full of infantry, who would destroy the truck. The gun can shell them from afar."""
    red, blue = {"0105..0206": "20 mm quad flak, German Truck"}, holding("1605", "2x SMG company")
    played = games(red, blue, hexes_of(18, 9), turns=6, score=[hold("1605"), *KILLS])
    assert nearly_always(one.of("unload") and one.of("attack") for one in played)


def test_infantry_does_not_board_a_truck_under_the_enemys_guns():
    """A ride would reach the objective sooner, but the armoured cars can hardly hurt riflemen on foot."""
    blue = holding("0507", "2x Puma")
    red = [{"at": "0305", "units": "Rifle company"}, {"at": "0305..0405", "units": "Soviet Truck"}]
    played = games(red, blue, hexes_of(18, 9), turns=8, score=[hold("1705"), *KILLS], first="red")
    assert nearly_always(not one.of("load") for one in played)


def test_a_fortification_goes_where_the_gun_is():
    red = {"0101..0609": "75 mm anti-tank gun, German Fortification"}
    for one in games(red, {"1601..1609": "T-34c"}, hexes_of(16, 9), turns=3, score=KILLS):
        assert len({placed["hex"] for placed in one.of("place")}) == 1
