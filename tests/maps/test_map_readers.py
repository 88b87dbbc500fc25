"""One small map, in every form that is read."""

import base64
import gzip
import json
import struct
import zlib

import openpyxl
import pyarrow
import pytest

from simlab import SimlabError
from simlab.hexmap.faults import ManyFaults
from simlab.hexmap.readers import read_map
from simlab.hexmap.readers.hex_list import hex_list_rows, map_of_rows
from simlab.model.files import beside
from simlab.tables.grid import Pasted

ROWS = [["clear", "woods", "town"], ["woods", "clear", "clear"], ["swamp", "clear", "woods"]]
TERRAIN = {f"{column:02}{row:02}": name for row, line in enumerate(ROWS, 1) for column, name in enumerate(line, 1)}
LETTERS = {".": "clear", "#": "town", "c": "clear", "w": "woods", "t": "town", "s": "swamp"}
NUMBERS = {"1": "clear", "2": "woods", "3": "town", "4": "swamp"}
TILES = [1, 2, 3, 2, 1, 1, 4, 1, 2]


def read(text, **how):
    return read_map(Pasted("map", text), **how)


def terrain(ground):
    return {label: ground.terrain_at(at) for at, label in enumerate(ground.labels)}


def roads(ground):
    pairs = zip(*ground.roads.nonzero(), strict=True)
    return {tuple(sorted((ground.labels[at], ground.labels[ground.neighbours[at, way]]))) for at, way in pairs}


@pytest.mark.parametrize(
    "text",
    [
        "hex,terrain\n" + "".join(f"{label},{name}\n" for label, name in TERRAIN.items()),
        "My valley\n\nTerrain;Hex;Notes\n"
        + "".join(f"{name.title()};{int(label)};\n" for label, name in TERRAIN.items()),
        "col\trow\tterrain\n" + "".join(f"{label[:2]}\t{label[2:]}\t{name}\n" for label, name in TERRAIN.items()),
        "c,w,t\nw,c,c\ns,c,w",
        "c w t\nw c c\ns c w",
        "My valley\n\n. w #\nw . .\ns . w",
        "The valley,,\nc,w,t\nw,c,c\ns,c,w\n,,\nDrawn by me,,",
        ",1,2,3\n1,c,w,t\n2,w,c,c\n3,s,c,w",
        "    01 02 03\n01  c  w  t\n02  w  c  c\n03  s  c  w",
        "c,,t\n,w,\nw,,c\n,c,\ns,,w\n,c,",
        "c,,t\nc,w,t\nw,w,c\nw,c,c\ns,c,w\ns,c,w\n,c,",
        "include gnomeyland.txt\n" + "".join(f'{label} green {name[0]} "x"\n' for label, name in TERRAIN.items()),
    ],
)
def test_each_form_gives_the_same_ground(text):
    ground = read(text, legend=LETTERS)
    assert (terrain(ground), ground.layout.name) == (TERRAIN, "even-columns-low")


def test_either_hex_may_state_a_road_or_a_side_by_label_or_by_compass():
    ground = read(
        "hex,terrain,height,roads,sides,wall_sides\n"
        "0303,woods,1,0302 S 0202,0402=green 0403=Major river+bridge,\n0302,clear\n0304,clear\n"
        "0402,clear,,,,SW\n0403,clear"
    )
    assert roads(ground) == {("0302", "0303"), ("0303", "0304")}
    assert ground.features_at(ground.find("0402"), 3) == ground.features_at(ground.find("0303"), 0) == ("green", "wall")
    assert ground.features_at(ground.find("0403"), 2) == ("bridge", "major river")
    assert map_of_rows(hex_list_rows(ground), ground.layout.name) == ground


def test_roads_that_all_fit_another_layout_are_one_fault():
    rows = [f"01{row:02},clear,02{row + 1:02}\n02{row + 1:02},clear," for row in range(1, 6)]  # down and to the right
    with pytest.raises(ManyFaults) as raised:
        read("\n".join(["hex,terrain,roads", *rows]))
    assert raised.value.each == (
        "map: Many roads or sides join hexes that are not neighbours in even-columns-low. "
        "Give the layout odd-columns-low, in which they all are.",
    )


def test_one_stray_road_among_other_faults_is_not_blamed_on_the_layout():
    with pytest.raises(ManyFaults) as raised:
        read("hex,terrain,roads\n0101,clear,0202\n0202,clear,\n" + "0202,woods,\n" * 4)
    assert ["Keep one" in fault for fault in raised.value.each] == [True] * 4 + [False]
    assert "0202 is not next to 0101" in raised.value.each[-1]


def test_every_fault_is_listed_at_once_with_its_line_and_fix():
    with pytest.raises(ManyFaults) as raised:
        read(
            "hex,terrain,height,roads,sides\n0101,clear,high,0303,\n0102,,,,0101\n0101,woods,,,\n"
            "x,clear,,,\n0103,clear,,0102,0104"
        )
    assert [fault.removeprefix("map, ") for fault in raised.value.each] == [
        "line 4: The hex 0101 is also on line 2. Keep one.",
        "line 5: 'x' is not a hex. Write its column and row, such as 0305.",
        "line 2, hex 0101: 'high' is not a height. Write a whole number of levels, such as 0, 1 or 2.",
        "line 2, hex 0101, roads: 0303 is not next to 0101. Name 0102, or check the layout, which is even-columns-low.",
        "line 3, hex 0102: It has no terrain. Name one, such as clear, or delete the line.",
        "line 3, hex 0102, sides: Cannot read '0101'. Write each side as NEIGHBOUR=FEATURE, such as 0403=river.",
        "line 6, hex 0103, sides: Cannot read '0104'. Write each side as NEIGHBOUR=FEATURE, such as 0403=river.",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hex,terrain,hieght\n0101,clear,1", "Did you mean 'height'"),
        (". . w\n. .\n. . .", "Line 2 has 2 cells, and most have 3"),
        ("hex,ground\n0101,clear", "No column is headed 'terrain'"),
        ("hex,terrain,roads\n0101,clear,0102,0201\n0102,clear,\n0201,clear,", "with spaces, not commas"),
        ("0101,clear\n0102,woods", "list of hexes with no header"),
        ("clear,woods+town\nclear,clear", "cell B1: 'woods.town' names two terrains"),
        ("\n".join(f"unit {row}a,{row}b" for row in range(40)), "does not look like a map"),
        ("0101 woods\n01x2 town\n0103", "line 2: Cannot read '01x2 town'"),
        ('<map orientation="isometric"/>', "make its orientation Hexagonal"),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "entities"),
        ('{"orientation": "hexagonal", "layers": [{"width": 3', "not a whole Tiled map"),
    ],
)
def test_what_could_be_misread_is_refused(text, message):
    with pytest.raises(SimlabError, match=message):
        read(text)


def test_a_grid_has_heights_roads_holes_and_its_own_labels(write):
    legend = write("key.csv", "Symbol,Terrain,Height\nh,hilltop,2\nw,woods,\nr,road,\nx,none,")
    ground = read(",C,D,E\n5,h,w1,r\n6,x,woods+road,clear 3", legend=legend)
    assert terrain(ground) == {"C5": "hilltop", "D5": "woods", "D6": "woods", "E5": "clear", "E6": "clear"}
    assert ground.height.tolist() == [2, 1, 0, 0, 3]
    assert roads(read("r,r,clear\nclear,clear,r", legend=legend)) == {("0101", "0201"), ("0201", "0302")}


def test_a_typed_grid_with_indented_rows_gives_its_own_layout():
    ground = read("# . .\n . . .\n. . .", legend=LETTERS)
    assert (ground.layout.name, len(ground), ground.terrain_at(0)) == ("even-rows-right", 9, "town")


def test_a_map_from_outside_a_scenarios_folder_is_never_quoted(write):
    write("private.csv", "hex,terrain\nsecret,clear")
    with pytest.raises(SimlabError, match="outside the folder") as raised:
        read_map(beside(write("theirs/scenario.toml", ""), "../private.csv"))
    assert "secret" not in str(raised.value)


def test_the_map_is_found_among_a_workbooks_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "attack"])
    sheet = book.create_sheet("Map")
    for row in [[], *([None, *row] for row in ROWS)]:
        sheet.append(row)
    book.save(tmp_path / "game.xlsx")
    assert terrain(read_map(tmp_path / "game.xlsx")) == terrain(read_map(tmp_path / "game.xlsx#Map")) == TERRAIN


def tmx(layers, axis="x", index="odd", more=""):
    return f'<map orientation="hexagonal" staggeraxis="{axis}" staggerindex="{index}" {more}>{layers}</map>'


def layer(tiles, more=""):
    return f'<layer name="a" width="3" height="3" {more}><data encoding="csv">{str(tiles)[1:-1]}</data></layer>'


@pytest.mark.parametrize(
    ("compression", "pack"),
    [("", bytes), ("zlib", zlib.compress), ("gzip", gzip.compress), ("zstd", pyarrow.Codec("zstd").compress)],
)
def test_tiled_data_in_every_packing_with_flipped_tiles(compression, pack):
    data = base64.b64encode(pack(struct.pack("<9I", *(tile | (at << 28) for at, tile in enumerate(TILES))))).decode()
    xml = tmx(f'<layer width="3" height="3"><data encoding="base64" compression="{compression}">{data}</data></layer>')
    layers = [{"layers": [{"width": 3, "height": 3, "data": data, "compression": compression}]}]
    as_json = json.dumps({"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd", "layers": layers})
    assert terrain(read(xml, legend=NUMBERS)) == terrain(read(as_json, legend=NUMBERS)) == TERRAIN


@pytest.mark.parametrize(
    ("axis", "index", "layout", "from_an_odd_place"),
    [
        ("x", "odd", "even-columns-low", "odd-columns-low"),
        ("x", "even", "odd-columns-low", "even-columns-low"),
        ("y", "odd", "even-rows-right", "odd-rows-right"),
        ("y", "even", "odd-rows-right", "even-rows-right"),
    ],
)
def test_tiled_counts_from_zero_so_parity_flips(axis, index, layout, from_an_odd_place):
    assert read(tmx(layer(TILES), axis, index)).layout.name == layout
    chunk = (
        '<layer><data encoding="csv"><chunk x="-3" y="-5" width="3" '
        f'height="3">{str(TILES)[1:-1]}</chunk></data></layer>'
    )
    endless = read(tmx(chunk, axis, index, 'infinite="1"'), legend=NUMBERS)
    assert (terrain(endless), endless.layout.name) == (TERRAIN, from_an_odd_place)


def test_the_top_layer_that_shows_counts_and_tiles_go_by_their_names(write):
    write(
        "tiles.tsx",
        '<tileset><tile id="0" class="Clear"/><tile id="1"><image source="art/woods.png"/></tile></tileset>',
    )
    own = (
        '<tile id="0"><properties><property name="terrain" value="hill"/><property name="height" '
        'value="2"/></properties></tile>'
    )
    sets = f'<tileset firstgid="1" source="tiles.tsx"/><tileset firstgid="9">{own}</tileset>'
    file = write("map.tmx", tmx(sets + layer(TILES) + layer([9] + [0] * 8) + layer([3] * 9, 'visible="0"')))
    ground = read_map(file)
    assert terrain(ground) == TERRAIN | {"0101": "hill", "0301": "tile 3", "0103": "tile 4"}
    assert (ground.height[0], ground.notes) == (2, ("The hidden layer 'a' was left out.",))
    with pytest.raises(SimlabError, match="its layout is even-columns-low, not odd-rows-right"):
        read_map(file, layout="odd-rows-right")


def test_packed_data_cannot_grow_past_its_layer():
    data = base64.b64encode(zlib.compress(bytes(20_000_000))).decode()
    with pytest.raises(SimlabError, match="is 3 by 3, but has 10 tiles"):
        read(tmx(f'<layer width="3" height="3"><data encoding="base64" compression="zlib">{data}</data></layer>'))


def test_text_mapper_has_labels_roads_and_other_paths():
    text = "".join(f"{label} {name}\n" for label, name in TERRAIN.items())
    text += (
        '0101 light-green "Home Farm" 30\n0100-0103-0303 trail\n0301-0302 river\n<g id="x"/>\nroad '
        'path attributes fill="none"'
    )
    ground = read(text)
    assert (ground.terrain_at(0), ground.names) == ("clear light-green", {0: "Home Farm"})
    assert roads(ground) == {("0101", "0102"), ("0102", "0103"), ("0103", "0203"), ("0203", "0303")}
    assert "left out: river" in ground.notes[0]
    assert terrain(read(text, legend={"clear": "clear", "river": "gully"})) == TERRAIN | {
        "0301": "gully",
        "0302": "gully",
    }
