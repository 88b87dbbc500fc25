"""Working out stages one question at a time, for a caller that cannot list its questions beforehand, as a battle."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from simlab.core.errors import IllegalSituation
from simlab.model.plans import Planner
from simlab.model.stages import JOB, NEW_RULES, SITUATION, Stage


class Worked(NamedTuple):
    """A stage's `value`; or None, and the `reason` for which the rules forbid it. A job has `facts`, as a plan does."""

    value: Any
    reason: str = ""
    facts: Mapping[str, Any] = {}


class StageCache:
    """Remembers each stage's value by the values that it read.

    Args:
        planner: A procedure that has stages, under a variant.
    """

    def __init__(self, planner: Planner) -> None:
        assert planner.stages, f"{planner.procedure.name} has no stages"
        self.planner = planner
        self.stages = planner.stages
        self.used = planner.open_book().used
        """The switches and tables that any answer so far has read."""
        self.fired: set[str] = set()
        """The new rules that have changed any answer so far."""
        self._names = (*self.stages.stages, NEW_RULES)
        self._routes: dict[tuple[str, ...], list[tuple[str, Stage]]] = {}
        self._known: dict[tuple[Any, ...], Worked] = {}

    def work_out(self, stage: str, given: Mapping[str, Any]) -> Worked:
        """One stage, after those that lead to it.

        Args:
            stage: The stage's name.
            given: Values of inputs, of stages that are then not worked out, and of `new_rules`. Other inputs have
                their defaults. Unless `new_rules` is given, the inputs settle it. Other names are ignored.
        """
        known = {**self.planner.defaults, **given}
        stages = tuple(
            [name for name in self._names if name in given and self.planner.names_a_stage(name, given[name])]
        )
        inputs = known | {name: self.planner.defaults.get(name) for name in stages}
        if NEW_RULES not in given:
            known[NEW_RULES] = tuple(rule for rule in self.planner.rules if rule.applies(inputs))
        if rules := known[NEW_RULES]:
            self.used.update(rule.name for rule in rules)
        found = None
        for name, one in self._route(stage, stages):
            if SITUATION in one.parameters:
                known[SITUATION] = tuple(map(inputs.__getitem__, one.viewed))
            key: tuple[Any, ...] = (
                name,
                rules if one.adjusts or name == JOB else None,
                *map(known.__getitem__, one.parameters),
            )
            found = self._known.get(key) or self._known.setdefault(key, self._work(one, *key))
            if found.reason:
                break
            known[name] = found.value
        return found or Worked(given.get(stage))

    def _route(self, stage: str, given: tuple[str, ...]) -> list[tuple[str, Stage]]:
        if (key := (stage, *given)) not in self._routes:
            self._routes[key] = [(name, self.stages.stages[name]) for name in self.stages.leading_to(stage, given)]
        return self._routes[key]

    def _work(self, stage: Stage, name: str, rules: Any, *values: Any) -> Worked:
        book = self.planner.open_book(rules)
        book.used, book.fired = self.used, self.fired
        arguments = [
            stage.situation(**dict(zip(stage.viewed, value, strict=True))) if parameter == SITUATION else value
            for parameter, value in zip(stage.parameters, values, strict=True)
        ]
        try:
            value = stage.work(book, arguments)
        except IllegalSituation as illegal:
            return Worked(None, str(illegal))
        return Worked(self.planner.finished({}, book, value).job, facts=book.facts) if name == JOB else Worked(value)
