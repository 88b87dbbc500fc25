"""Seating two players at a battle, to play it compiled or as plain Python."""

import ctypes
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import MethodType
from typing import Any, ClassVar

from simlab.battle.battle import BAD_OUTCOME, FINE, ILLEGAL_ACTION, PLACED, PYTHON_FAILED, Battle
from simlab.battle.build import Layout
from simlab.battle.memory import Address, Part, fields_of
from simlab.battle.tables import Memory
from simlab.battle.terms import NONE, SIDES
from simlab.core.errors import SimlabError

_CALLBACK = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)

Watcher = Callable[[int, int, int, int], None]
"""Is told of each event, with its three numbers, while the battle stands just after it."""


@dataclass(frozen=True)
class Player:
    """A way of playing. A subclass's fields are its settings, such as its weights, and are part of a job's identity."""

    name: ClassVar[str]
    slowness: ClassVar[float] = 1
    """Roughly how long it takes beside `basic`, by which its games are shared out among threads."""
    choose: ClassVar[Part[..., None]]
    """`choose(battle, mind)` fills in `battle.action` with a legal action for `battle.now.side`.

    The choice may depend only on the battle in hand: a mind serves many, one after another, and whatever it keeps
    between them must not change a choice. `battle.work.battles` changes when a new one starts.
    """

    def new_mind(self, battle: Battle, side: int) -> Any:
        """The record or bundle that `choose` works in, for one side of a scenario."""
        raise NotImplementedError

    def ready_for(self, setup: Any, side: int) -> "Player":
        """The player as it sits down to one side of a `MapSetup`. It must be the same in every process."""
        return self

    def take_over(self, mind: Any) -> None:
        """Put this player's settings into a mind that another of its class has used, to keep what that has learnt."""


class Session:
    """A battle with its players. It belongs to one thread at a time.

    Args:
        layout: The scenario.
        players: Red's and blue's.
        memory: Borrowed from the layout's tables.
    """

    def __init__(self, layout: Layout, players: Sequence[Player], memory: Memory) -> None:
        self.layout, self.players = layout, players
        self.battle = battle = layout.open(memory)
        self.minds = minds = [player.new_mind(battle, side) for side, player in enumerate(players)]
        self.watcher: Watcher | None = None
        self._error: BaseException | None = None
        self._kept: list[Any] = []
        deciders = [lambda battle, side=side: players[side].choose(battle, minds[side]) for side in range(2)]
        battle.connect(self._weakly(Session._answer), layout.tables.jobs, deciders)  # type: ignore[arg-type]

    def reseat(self, players: Sequence[Player]) -> None:
        """Hand the battle to other players of the same classes."""
        for player, before, mind in zip(players, self.players, self.minds, strict=True):
            if player != before:
                player.take_over(mind)
        self.players = players

    def watch(self, watcher: Watcher) -> None:
        self.watcher, self.battle.work.watched = watcher, True

    def compile(self) -> None:
        """Make it ready for compiled parts."""
        from simlab.battle.linking import link

        self.layout.tables.compile()
        self._kept = [callback := _CALLBACK(self._weakly(Session._answer_safely))]
        self.battle.work.python = ctypes.cast(callback, ctypes.c_void_p).value or 0
        for seat, player, mind in zip(self.battle.seats, self.players, self.minds, strict=True):
            self._kept.append(address := Address(list(fields_of(player.choose.function).values())[1], mind))
            seat.choose, seat.mind = link(player.choose).address, address.address

    def run(self, part: Part[..., Any], *args: Any, compiled: bool = True) -> Any:
        """Call a part on the battle and any further arguments, and raise the error for any fault."""
        if compiled:
            from simlab.battle.linking import run

            if not self.battle.work.python:
                self.compile()
        result = run(part, self.battle, *args) if compiled else part(self.battle, *args)
        self.check()
        return result

    def check(self) -> None:
        """Raise the error for a battle that has ended in a fault."""
        battle, (error, self._error) = self.battle, (self._error, None)
        fault, battle.work.fault = battle.work.fault, FINE
        trial = f"trial {battle.now.trial + 1} of the battle"
        if error:
            raise error
        if fault == BAD_OUTCOME:
            battle.roll(battle.work.attack, battle.work.roller, battle.work.event)  # in Python, the rule names itself
            raise SimlabError(f"A rule gave something that is not an outcome, in {trial}.")
        if fault == ILLEGAL_ACTION:
            side = battle.now.side
            action = {name: getattr(battle.action, name) for name, _ in battle.action._fields_}  # type: ignore[attr-defined]
            raise SimlabError(
                f"{SIDES[side]}'s player, {self.players[side].name}, broke the rules in {trial}: {action}."
            )

    def _weakly(self, method: Callable[..., int]) -> Callable[..., int]:
        """A method that does not keep the session alive, so that its memory goes as soon as it is done with."""
        return MethodType(method, weakref.proxy(self))

    def _answer(self, what: int, first: int, second: int, third: int) -> int:
        if what < PLACED:
            return self.layout.tables.answer(what, first, second, third)
        assert self.watcher
        self.watcher(what, first, second, third)
        return 0

    def _answer_safely(self, what: int, first: int, second: int, third: int) -> int:
        """An exception cannot pass through compiled code, so it waits for `check`."""
        try:
            return NONE if self._error else self._answer(what, first, second, third)
        except BaseException as error:
            self._error, self.battle.work.fault = error, PYTHON_FAILED
            return NONE
