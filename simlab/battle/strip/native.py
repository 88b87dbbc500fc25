"""The battle loop, compiled.

Each game's rules are compiled on their own, and the loop calls them by address. So there is one loop for every game,
variant and plugin, and it is compiled once. It is compiled without a heap, so an allocation would not compile.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, overload_method, register_model

from simlab.battle.memory import WORD
from simlab.battle.strip.loop import count, fight
from simlab.battle.strip.records import StripState
from simlab.core import native
from simlab.core.compiler import Kernel, compile_kernel
from simlab.core.native import address_of_dice, call, dice_at, fault_in, mark_fault, seed_key
from simlab.core.setups import Words


@overload_method(native.DiceType, "resolve", jit_options={"forceinline": True})
def _dice_resolve(dice, words, attack):  # type: ignore[no-untyped-def]  # numba wants the two signatures alike
    def resolve(dice, words, attack):  # type: ignore[no-untyped-def]
        outcome = call(attack.rule, np.int64(words.ctypes.data) + WORD * attack.setup, address_of_dice(dice))
        if 0 <= outcome < attack.outcomes:
            return outcome
        mark_fault(dice)
        return 0

    return resolve


class Reference(types.Type):
    """A pointer to a named tuple, with the same attributes. A field passed by value would be a hundred arguments."""

    def __init__(self, to: Any) -> None:
        self.to = to
        super().__init__(f"Reference({hashlib.sha256(str(to).encode()).hexdigest()[:16]})")


@register_model(Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.to).get_value_type().as_pointer())


@infer_getattr
class _ReferenceAttributes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:
        return kind.to[kind.to.fields.index(name)]


@lower_getattr_generic(Reference)
def _load_attribute(context: Any, builder: Any, kind: Reference, pointer: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, kind.to.fields.index(name)))


@intrinsic
def by_reference(_: Any, value: Any) -> Any:
    return Reference(value)(value), lambda context, builder, signature, args: cgutils.alloca_once_value(
        builder, args[0]
    )


def battles(seed: int, start: int, stop: int, tally: Words, record: Any, tables: Any) -> int:
    """Play those trials, and return the first in which a rule failed, or -1."""
    field = by_reference(StripState(tables[0][0], tables[1][0], tables[2][0], *tables[3:]))
    for trial in range(start, stop):
        dice = dice_at(seed_key(seed), trial)
        winner = fight(dice, field)
        if fault_in(dice):
            return trial
        count(field, winner, tally)
        if record.size:
            record[trial - start] = winner
    return -1


battles.heapless = True  # type: ignore[attr-defined]


@cache
def kernel(example: Callable[[], tuple[Any, ...]]) -> Kernel:
    source = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()  # a fingerprint does not see inside an intrinsic
    return compile_kernel(battles, example(), source=source)
