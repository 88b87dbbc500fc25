"""Laying one scenario's shots out as flat tables, numbered so that they do not depend on what was planned before."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.battle.strip.doctrine import Intent
from simlab.battle.strip.records import (
    INDIRECT,
    OVERRUN,
    REAR,
    Attack,
    Phase,
    Piece,
    Settings,
    Shot,
    Side,
    StrengthStep,
    table_of,
)
from simlab.battle.strip.rule import Common, Tables
from simlab.battle.strip.tables import AttackTables
from simlab.battle.strip.unit_types import UnitType, shots_of, tests_of
from simlab.battle.terms import NONE, TESTS, Harm
from simlab.battle.weighing import Numbered
from simlab.core.errors import SimlabError

MOST_SHOTS = 50_000_000


def _starts(unit_types: Sequence[UnitType], sizes: Sequence[int]) -> dict[UnitType, int]:
    return dict(zip(unit_types, accumulate(sizes, initial=0), strict=False))


class Layout:
    """Rows are both sides' unit types as firers, and columns are the other side's as targets."""

    def __init__(
        self,
        attack_tables: AttackTables,
        settings: Settings,
        attack_kinds: Sequence[int],
        forces: Sequence[Sequence[UnitType]],
        tests: Sequence[int],
    ) -> None:
        self.attack_tables, self.settings, self.attack_kinds, self.tests = attack_tables, settings, attack_kinds, tests
        self.unit_types = [list(dict.fromkeys(force)) for force in forces]
        self.every = list(dict.fromkeys(unit_type for unit_types in self.unit_types for unit_type in unit_types))
        self._pieces: dict[tuple[int, UnitType, int | None, Intent | None], bytes] = {}
        self.furthest = settings.gap + 2 * REAR
        self.bands = {unit_type: unit_type.bands(self.furthest) for unit_type in self.every}
        self.rows = [
            _starts(unit_types, [len(unit_type.firers) for unit_type in unit_types]) for unit_types in self.unit_types
        ]
        self.columns = [
            _starts(unit_types, [len(unit_type.targets) for unit_type in unit_types]) for unit_types in self.unit_types
        ]
        self.profiles = _starts(self.every, [len(unit_type.profiles) for unit_type in self.every])
        self.band_rows = _starts(self.every, [self.furthest + 1] * len(self.every))
        rows, columns = (
            max(sum(len(getattr(unit_type, role)) for unit_type in unit_types) for unit_types in self.unit_types)
            for role in ("firers", "targets")
        )
        self.shape = max(*attack_kinds, INDIRECT) + 1, 2, rows, columns, max(1, *map(len, self.bands.values()))
        if np.prod(self.shape, dtype=float) > MOST_SHOTS:
            raise SimlabError("These forces have too many kinds of unit to plan. Use fewer kinds, or a shorter range.")

    def piece(self, side: int, unit_type: UnitType, points: int | None, intent: Intent | None) -> bytes:
        """A row of the table of pieces. One off the board has no `points`, and one that cannot fight no `intent`."""
        if (key := (side, unit_type, points, intent)) not in self._pieces:
            self._pieces[key] = table_of(Piece, [self._piece(*key)]).tobytes()
        return self._pieces[key]

    def _piece(self, side: int, unit_type: UnitType, points: int | None, intent: Intent | None) -> Piece:
        _, _, rows, columns, bands = self.shape
        return Piece(
            **(intent or Intent())._asdict(),
            side=side,
            fights=intent is not None,
            off_board=points is None,
            points=points or 0,
            steps=unit_type.ratings.steps,
            levels=unit_type.ratings.levels,
            reach=min(max(unit_type.ratings.reach, 1), self.furthest),
            overrun_cost=unit_type.ratings.overrun_cost,
            on_foot=unit_type.ratings.on_foot,
            armoured=unit_type.ratings.armoured,
            first_profile=self.profiles[unit_type],
            first_row=(side * rows + self.rows[side][unit_type]) * columns * bands,
            first_column=self.columns[side][unit_type] * bands,
            row_stride=columns * bands,
            column_stride=bands,
            bands=self.band_rows[unit_type],
        )

    def _shot_at(self) -> NDArray[np.int32]:
        table = np.full(self.shape, NONE, np.int32)
        for side in range(2):
            for firer, row in self.rows[side].items():
                for target, column in self.columns[1 - side].items() if firer.firers else ():
                    key = "block", firer, target, tuple(self.attack_kinds), len(self.bands[firer])
                    block = self.attack_tables.remembered(key, partial(self._block, firer, target))
                    _, rows, columns, bands = block.shape
                    table[:, side, row : row + rows, column : column + columns, :bands] = block
        return table.ravel()

    def _block(self, firer: UnitType, target: UnitType) -> NDArray[np.int32]:
        """One unit type's shots at another, which every battle between them shares."""
        bands = self.bands[firer]
        block = np.full((self.shape[0], len(firer.firers), len(target.targets), max(1, len(bands))), NONE, np.int32)
        for attack_kind in self.attack_kinds:
            for band, end in enumerate([1] if attack_kind >= OVERRUN else bands):
                block[attack_kind, :, :, band] = shots_of(self.attack_tables, attack_kind, firer, target, end)
        return block

    def _band_at(self) -> NDArray[np.int32]:
        distances = np.arange(self.furthest + 1)
        return np.concatenate(
            [np.searchsorted(self.bands[unit_type][:-1], distances) for unit_type in self.every]
        ).astype(np.int32)

    def _test_at(self) -> NDArray[np.int32]:
        table = np.full((sum(len(unit_type.profiles) for unit_type in self.every), TESTS), NONE, np.int32)
        for unit_type, start in self.profiles.items():
            for test in self.tests:
                table[start : start + len(unit_type.profiles), test] = tests_of(self.attack_tables, unit_type, test)
        return table.ravel()

    def laid_out(self, phases: Sequence[Phase]) -> Common:
        """The tables, but for the sides and their pieces, and the roll of each of their attacks."""
        shots: Numbered[int] = Numbered()
        attacks: Numbered[int] = Numbered()
        shot_at, test_at = _renumbered(self._shot_at(), shots), _renumbered(self._test_at(), attacks)
        own_shots, strength_steps = self._own_shots(shots, attacks)
        harms: list[Harm] = []
        rolls, own_attacks = [], []
        for number in attacks.listed:
            roll, attack = self.attack_tables.attacks.listed[number]
            rolls.append(roll)
            own_attacks.append(Attack(*attack[:3], len(harms), outcomes=attack.outcomes))
            harms += [harm for pair in roll.harms for harm in pair]
        settings = self.settings._replace(kind_stride=len(shot_at) // self.shape[0])
        listed: Any = (Settings, [settings]), (Side, []), (Piece, []), (Phase, phases)
        planned: Any = (Shot, own_shots), (StrengthStep, strength_steps), (Attack, own_attacks), (Harm, harms)
        profiles = np.concatenate([unit_type.profiles for unit_type in self.every], dtype=self.every[0].profiles.dtype)
        arrays: Any = *(table_of(*one) for one in listed), profiles, *(table_of(*one) for one in planned)
        tables, shaking = (
            Tables._make((*arrays, shot_at, self._band_at(), test_at)),
            self.attack_tables.game_rules.SHAKING,
        )
        return Common(tables, tuple(roll.job for roll in rolls), tuple(roll.terms for roll in rolls), shaking)

    def _own_shots(
        self, shots: Numbered[int], attacks: Numbered[int]
    ) -> tuple[list[tuple[Any, ...]], list[StrengthStep]]:
        families: Numbered[int] = Numbered()
        ladders: dict[int, tuple[int, int]] = {}
        own: list[tuple[Any, ...]] = []  # the fields of a `Shot`, which is quicker than making each one
        strength_steps: list[StrengthStep] = []
        for number in shots.listed:  # which grows as conditional shots are met
            shot = self.attack_tables.shots.listed[number]
            family, ends = NONE, (0, NONE)
            if shot.family != NONE:
                if shot.first_step not in ladders:
                    ladder = self.attack_tables.ladders.listed[shot.first_step]
                    ladders[shot.first_step] = len(strength_steps), len(strength_steps) + len(ladder) - 1
                    strength_steps += [StrengthStep(step.strength, attacks[step.attack]) for step in ladder]
                family, ends = families[shot.family], ladders[shot.first_step]
            conditional_shot = NONE if shot.conditional_shot == NONE else shots[shot.conditional_shot]
            own.append(
                (
                    shot.value,
                    shot.damage,
                    attacks[shot.attack],
                    shot.attack_kind,
                    conditional_shot,
                    family,
                    *shot[6:9],
                    *ends,
                )
            )
        return own, strength_steps


def _renumbered(table: NDArray[np.int32], numbers: Numbered[int]) -> NDArray[np.int32]:
    """The table with its entries numbered in the order in which they first come."""
    filled = table != NONE
    distinct, first, places = np.unique(table[filled], return_index=True, return_inverse=True)
    order = np.argsort(first)
    new = np.empty(len(distinct), np.int32)
    new[order] = [numbers[one] for one in distinct[order].tolist()]
    table[filled] = new[places]
    return table
