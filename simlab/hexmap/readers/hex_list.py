"""A map as a table with a row for each hex, and the same written back."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from simlab.core.errors import SimlabError
from simlab.core.names import fold
from simlab.hexmap.draft import Draft, Ground
from simlab.hexmap.faults import Faults
from simlab.hexmap.labels import Notation, is_label, notation_of
from simlab.hexmap.layouts import LAYOUTS, Layout, Pair, counts_by_two, doubled
from simlab.hexmap.map import HexMap, check_size
from simlab.hexmap.readers.legend import HEIGHT_HEADINGS, Legend, read_height
from simlab.tables.cells import Cell, is_blank
from simlab.tables.grid import Grid
from simlab.words import listed

_HEADINGS = {
    "hex": ("hex", "hexes", "label", "hex_id", "hex_number", "hex_no", "hex_#", "hex#"),
    "column": ("column", "col", "x"),
    "row": ("row", "y"),
    "terrain": ("terrain", "terrain_type", "type"),
    "height": HEIGHT_HEADINGS,
    "roads": ("roads", "road", "road_exits", "road_to", "roads_to"),
    "sides": ("sides", "side", "hexsides", "hexside", "hex_sides", "edges"),
    "name": ("name", "place", "place_name"),
}
_MEANT = {heading: name for name, headings in _HEADINGS.items() for heading in headings}
_FEATURE_COLUMN = re.compile(r"(\w+?)_(?:sides?|hexsides?|exits?|edges?)")
_SIDE = re.compile(r"([^\s=:,;]+) ?[=:] ?([^=:]+?)[\s,;]*(?=(?<=[\s,;])[^\s=:,;]+ ?[=:]|$)")
_DEEPEST_HEADER = 50
_FEW_FAULTS = 3

Row = dict[str, str]


def header_of(rows: list[list[Cell]]) -> int | None:
    """Which row heads a list of hexes, or None if this is no such list."""
    for at, row in enumerate(rows[:_DEEPEST_HEADER]):
        names = {_meant(cell) for cell in row}
        if ("hex" in names and sum(bool(cell.text) for cell in row) > 1) or {"column", "row", "terrain"} <= names:
            return at
    return None


def read_hex_list(grid: Grid, header: int, layout: Layout, legend: Legend, faults: Faults) -> Draft:
    """The map in the rows below row `header`."""
    check_size(len(grid.rows) - header - 1)
    columns, left_out = _columns(grid.rows[header], faults)
    rows = dict(_rows(grid, header, columns, faults))
    notation = notation_of([row["hex"] for row in rows.values()]) if "hex" in columns.values() else None
    draft = Draft(layout, notation)
    draft.notes += grid.remarks
    if left_out:
        draft.notes.append(f"These columns were not read: {listed(left_out)}.")
    lines: dict[Pair, int] = {}
    for line, row in rows.items():
        with faults.at(f"line {line}"):
            cell = notation.read(row["hex"]) if notation else _cell(row["column"], row["row"])
            if lines.setdefault(cell, line) != line:
                raise SimlabError(f"The hex {draft.label(cell)} is also on line {lines[cell]}. Keep one.")
            draft.hexes[cell] = Ground("")
    if counts_by_two(lines):
        draft.layout = doubled(layout, next(iter(lines)))

    def fill(one: Draft, found: Faults) -> int:
        """Read the rows into a draft, and return how many faults they add."""
        before = len(found)
        for cell, line in lines.items():
            _read_row(one, cell, rows[line], legend, found, f"line {line}, hex {one.label(cell)}")
        return len(found) - before

    if fill(draft, faults) > _FEW_FAULTS and draft.layout == layout:
        others = (Draft(other, notation) for other in LAYOUTS.values() if other != layout)
        if fits := [other.layout.name for other in others if not fill(other, Faults(""))]:
            _blame_layout(faults.source, layout, fits)
    draft.hexes = {cell: ground for cell, ground in draft.hexes.items() if ground.terrain}
    return draft


def _blame_layout(source: str, layout: Layout, fits: list[str]) -> None:
    """Raise one fault in place of one for each road and hexside."""
    one, problem = Faults(source), f"Many roads or sides join hexes that are not neighbours in {layout.name}."
    one.add("", f"{problem} Give the layout {listed(fits, 'or')}, in which they all are.")
    one.check()


def hex_list_rows(ground: HexMap) -> list[list[str]]:
    """A map as the rows of such a table. Each road and hexside is stated once."""
    rows = [["hex", "terrain", "height", "roads", "sides", "name"]]
    for at, label in enumerate(ground.labels):
        later = [(way, ground.labels[near]) for way, near in enumerate(ground.neighbours[at]) if near > at]
        roads = sorted(near for way, near in later if ground.roads[at, way])
        sides = sorted(f"{near}={name}" for way, near in later for name in ground.features_at(at, way))
        texts = str(ground.height[at]), " ".join(roads), " ".join(sides), ground.names.get(at, "")
        rows.append([label, ground.terrain_at(at), *texts])
    return rows if ground.names else [row[:-1] for row in rows]


def map_of_rows(rows: list[list[str]], layout: str) -> HexMap:
    """The map that `hex_list_rows` gave, with the name of its layout."""
    cells = [[Cell(text, line, at) for at, text in enumerate(row, 1)] for line, row in enumerate(rows, 1)]
    lies = LAYOUTS.get(layout) or next(one for one in LAYOUTS.values() if one.in_columns == (layout == "doubled-rows"))
    return read_hex_list(Grid("the map", "", cells, ()), 0, lies, Legend(), Faults("the map")).finish()


def _meant(cell: Cell) -> str | None:
    return _MEANT.get(fold(re.sub(r"[(\[].*[)\]]$|[:.*]+$", "", cell.text)))


def _columns(header: list[Cell], faults: Faults) -> tuple[dict[int, str], list[str]]:
    """What each column holds, with `=river` for a column of river sides; and the headings that mean nothing here."""
    columns: dict[int, str] = {}
    left_out = []
    for at, cell in enumerate(header):
        feature = _FEATURE_COLUMN.fullmatch(fold(cell.text))
        name = _meant(cell) or (feature and f"={feature[1].replace('_', ' ')}")
        if name in columns.values():
            faults.add(f"line {cell.row}", f"Two columns give the {name}. Keep one.")
        elif name:
            columns[at] = name
        elif near := get_close_matches(fold(cell.text), _HEADINGS, n=1, cutoff=0.8):
            faults.add(f"line {cell.row}", f"Unknown column {cell.quoted}. Did you mean '{near[0]}'?")
        elif cell.text:
            left_out.append(cell.text)
    if "terrain" not in columns.values():
        faults.add(f"line {header[0].row}", "No column is headed 'terrain'. Add one.")
    faults.check()
    return columns, left_out


def _rows(grid: Grid, header: int, columns: dict[int, str], faults: Faults) -> Iterator[tuple[int, Row]]:
    headings = [cell.text for cell in grid.rows[header]]
    body = grid.rows[header + 1 :]
    while body and _is_footnote(body[-1]):
        body.pop()
    for line in body:
        texts = [cell.text for cell in line]
        if stray := [cell for at, cell in enumerate(line) if cell.text and not any(headings[at : at + 1]) and at]:
            fix = "Separate several roads or sides with spaces, not commas."
            faults.add(f"line {line[0].row}", f"{stray[0].quoted} has no heading above it. {fix}")
        if texts != headings:
            yield line[0].row, {name: "".join(texts[at : at + 1]) for at, name in columns.items()}


def _is_footnote(line: list[Cell]) -> bool:
    return not any(is_label(word) for cell in line for word in cell.text.split()[:1]) and (
        len(line[0].text.split()) > 2 or line[0].text.endswith(":")
    )


def _cell(column: str, row: str) -> Pair:
    if not all(re.fullmatch(r"[0-9]{1,3}(\.0)?", text) for text in (column, row)):
        raise SimlabError(f"Column '{column[:20]}', row '{row[:20]}' is not a hex. Write two numbers from 0 to 999.")
    return int(float(column)), int(float(row))


def _read_row(draft: Draft, cell: Pair, row: Row, legend: Legend, faults: Faults, place: str) -> None:
    given = {name: text for name, text in row.items() if not is_blank(text) and fold(text) != "none"}
    with faults.at(place):
        if not legend.meaning(row["terrain"]) and is_blank(row["terrain"]):
            raise SimlabError("It has no terrain. Name one, such as clear, or delete the line.")
    with faults.at(place):
        terrain, height = legend.read(row["terrain"])
        draft.hexes[cell] = Ground(terrain, height or 0, given.get("name", ""))
        if "height" in given:
            draft.hexes[cell] = draft.hexes[cell]._replace(height=read_height(given["height"]))
    for near in _items(given.get("roads", "")):
        with faults.at(f"{place}, roads"):
            draft.roads.add((cell, _direction(draft, cell, near)))
    sides = [(near, name[1:]) for name, text in given.items() if name[0] == "=" for near in _items(text)]
    with faults.at(f"{place}, sides"):
        sides += _sides(given.get("sides", ""))
    for near, word in sides:
        with faults.at(f"{place}, sides"):
            draft.sides[cell, _direction(draft, cell, near)].update(filter(None, [legend.read(word).name]))


def _items(text: str) -> list[str]:
    return re.findall(r"[^\s,;+/]+", text)


def _sides(text: str) -> list[tuple[str, str]]:
    """Such as `0402=green 0403=major river+bridge`."""
    stated = _SIDE.findall(text)
    if _SIDE.sub("", text).strip(" ,;") or any(is_label(word) for _, names in stated for word in names.split()[1:]):
        raise SimlabError(f"Cannot read '{text[:60]}'. Write each side as NEIGHBOUR=FEATURE, such as 0403=river.")
    return [(near, word.strip()) for near, names in stated for word in re.split(r"[+,/&]", names) if word.strip()]


def _direction(draft: Draft, cell: Pair, near: str) -> int:
    """The side that a neighbour's label, or a point of the compass, stands for."""
    if is_label(near) or not near.replace("-", "").replace("_", "").isalpha():
        return draft.direction(cell, (draft.notation or Notation()).read(near))
    initials = ["".join(word[0] for word in point.split("_")).upper() for point in draft.layout.compass]
    for direction, point in enumerate(draft.layout.compass):
        if near.upper() == initials[direction] or fold(near).replace("_", "") == point.replace("_", ""):
            return direction
    raise SimlabError(f"'{near[:40]}' is not a side. Name the hex beyond it, or write {listed(initials, 'or')}.")
