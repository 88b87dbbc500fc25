"""An attack written as a rule book has it: a few named stages, each of which reads little.

A stage is a plain function. Its first parameter is the game's book, and each of the others names an input of the
procedure or an earlier stage. A parameter called `situation` stands for several inputs at once: the fields of the
dataclass that it is annotated with. Because every stage says what it reads, `bulk` can work it out once for each
distinct set of those values, and a battle can ask for any stage as a table.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from inspect import Parameter, signature
from typing import Any

from simlab.core.rules import Job
from simlab.model.attacks import Pooling
from simlab.model.book import Book

JOB = "job"
"""The name of the last stage."""
SITUATION = "situation"
NEW_RULES = "new_rules"
"""Stands beside the stages' names for the tuple of the new rules that apply."""


@dataclass(frozen=True)
class Stage:
    """One step of an attack.

    Args:
        function: Returns a hashable value, or raises `IllegalSituation`. The value depends only on the arguments
            and on the book's switches and tables. It may write notes. Only the last stage may set facts or details.
            Parameters that have a default are left to it.
        each: An input or a stage whose value is a tuple. The function is then called for each item, which is its
            second parameter, and the stage's value is the tuple of the answers.
        after: Earlier stages that only check the rules, and without which this one's value means nothing.
        adjusts: Whether it calls `book.adjust`, and so depends on which new rules apply. The last stage always may.
        view: The dataclass for a `situation` parameter, where no annotation can name it.
    """

    function: Callable[..., Any]
    each: str = ""
    after: tuple[str, ...] = ()
    adjusts: bool = False
    view: type | None = None

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The names whose values `work` takes, in order."""
        names = [name for name, one in signature(self.function).parameters.items() if one.default is Parameter.empty]
        return (self.each, *names[2:]) if self.each else tuple(names[1:])

    @cached_property
    def situation(self) -> type:
        """The dataclass whose fields its `situation` parameter stands for."""
        return self.view or signature(self.function).parameters[SITUATION].annotation

    @cached_property
    def viewed(self) -> tuple[str, ...]:
        """The inputs that it reads through its `situation` parameter."""
        return tuple(item.name for item in fields(self.situation)) if SITUATION in self.parameters else ()

    def work(self, book: Book, values: Iterable[Any]) -> Any:
        """The stage's value, from a value for each of its `parameters`."""
        if self.each:
            items, *rest = values
            return tuple([self.function(book, item, *rest) for item in items])
        return self.function(book, *values)


class Stages:
    """A procedure's `prepare`, in stages. Calling it works them all out in order, for one situation.

    Args:
        stages: Each `Stage`, or just its function, by name and in the rule book's order. The last is `job`, which
            returns the job to roll. Where several would refuse a situation, the first gives the reason.
        pooling: Gives how the attackers' shares add up under the book's variant. The stage `attack` follows it, and
            so does compiled code.
    """

    def __init__(
        self,
        stages: Mapping[str, Stage | Callable[..., Any]],
        pooling: Callable[[Any], Pooling] = lambda book: Pooling(),
    ) -> None:
        self.stages = {name: one if isinstance(one, Stage) else Stage(one) for name, one in stages.items()}
        self.pooling = pooling
        if list(self.stages)[-1] != JOB:
            raise ValueError(f"The last stage must be named {JOB}.")

    def __call__(self, situation: Any, book: Book) -> Job:
        job: Job = self.up_to(JOB, situation, book)
        return job

    def up_to(self, last: str, situation: Any, book: Book) -> Any:
        """The value of the stage `last` in one situation, once every stage before it has been worked out."""
        known = {**vars(situation), SITUATION: situation}
        for name, stage in self.stages.items():
            known[name] = stage.work(book, map(known.__getitem__, stage.parameters))
            if name == last:
                break
        return known[last]

    def leading_to(self, name: str, given: Collection[str] = ()) -> list[str]:
        """The stages to work out, in order, for the value of the stage `name`, where those in `given` are known."""
        needed = {name}
        for one, stage in reversed(self.stages.items()):
            if one in needed and one not in given:
                needed.update(stage.parameters, stage.after)
        return [one for one in self.stages if one in needed and one not in given]

    def inputs_of(self, name: str, given: Collection[str] = ()) -> list[str]:
        """The inputs that bear on the stage `name`, where the stages in `given` are known."""
        stages = [self.stages[one] for one in self.leading_to(name, given)]
        named = (one for stage in stages for one in stage.parameters if one not in (*self.stages, SITUATION))
        return list(dict.fromkeys([*named, *(one for stage in stages for one in stage.viewed)]))


def always(value: object) -> Callable[[Book], Any]:
    """A stage that has the same value in every situation."""
    return lambda book: value
