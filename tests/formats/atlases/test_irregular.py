"""What is wrong with one entry costs only that entry."""

import json
import plistlib

import numpy as np
import pytest

from tests.formats.atlases.samples import (
    COCOS_FRAMES,
    DESCRIPTIONS,
    FRAMES,
    IMAGE,
    cocos,
    names,
    packed,
    plist,
    rects,
    spritemap,
    tsx,
    unity,
    with_atlas,
)
from tests.images import codes, measure, png


def sparrow(*entries):
    return "<TextureAtlas>" + "".join(f"<SubTexture {entry}/>" for entry in entries) + "</TextureAtlas>"


@pytest.mark.parametrize("x", ["?", 90, 10**30], ids=["no number", "outside", "huge"])
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.json", lambda x: json.dumps({"frames": {"bad": packed(x, False), "good": packed(0, False)}})),
        ("a.json", lambda x: spritemap(("bad", x, 0, 3, 2, False), ("good", 0, 0, 3, 2, False))),
        ("a.xml", lambda x: sparrow(f'name="bad" x="{x}" y="0" w="3" h="2"', 'name="good" x="0" y="0" w="3" h="2"')),
        ("a.atlas", lambda x: f"a.png\nbad\nbounds:{x},0,3,2\ngood\nbounds:0,0,3,2"),
        ("a.plist", lambda x: plist({"bad": cocos(x, False), "good": cocos(0, False)})),
        ("a.png.meta", lambda x: unity(("bad", (f"'{x}'", 1, 3, 2)), ("good", (0, 1, 3, 2)))),
    ],
)
def test_an_irregular_frame_keeps_its_index_and_gets_no_shape(tmp_path, name, write, x):
    result = with_atlas(tmp_path, name, write(x))
    assert (names(result), rects(result)) == (["bad", "good"], [(0, 0, 0, 0), (0, 0, 3, 2)])
    assert [bool(frame.polygons) for frame in result.record.frames] == [False, True]
    assert codes(result) == ["warning bad-atlas"]
    assert "'bad'" in result.diagnostics[0].message


def test_a_turned_frame_of_a_huge_width_costs_only_itself(tmp_path):
    huge = 'x="4" y="0" w="1e30" h="3" rotated="true" frameWidth="8" frameHeight="6"'
    result = with_atlas(tmp_path, "a.xml", sparrow(huge, 'x="0" y="0" w="3" h="2"'))
    assert (rects(result), codes(result)) == ([(0, 0, 0, 0), (0, 0, 3, 2)], ["warning bad-atlas"])


@pytest.mark.parametrize("flips", ["", 'flipX="true"', 'flipY="true"'])
@pytest.mark.parametrize("rotated", ["true", "false"])
def test_a_frame_over_the_edge_has_the_shape_that_it_would_in_a_larger_image(tmp_path, rotated, flips):
    def frame(rows, x, y):
        (tmp_path / "a.xml").write_text(sparrow(f'x="{x}" y="{y}" w="7" h="9" rotated="{rotated}" {flips}'))
        result = measure(tmp_path, png(rows), atlases=("a.xml",))
        return result.record.frames[0].hull, codes(result)

    hull, _ = frame("....... " * 3 + ".###... .#..... " + "....... " * 4, 0, 0)
    assert frame("### #..", -1, -3) == (hull, ["warning bad-atlas"])


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.atlas", "b.png\nf\nbounds:0,0,1,1\n\nc.png\ng\nbounds:0,0,1,1", "2 pages"),
        ("a.atlas", "a.png\nf\nbounds:0,0,1,1\nbounds:1,0,1,1\ng\nbounds:0,0,1,1", "twice"),
        ("a.atlas", "a.png\nbig\nbounds:0,0,9,3\nsmall\nbounds:4,1,1,1", "overlap"),
        ("a.xml", sparrow('x="0" y="0" w="5" h="3"', 'x="3" y="1" w="5" h="2"'), "overlap"),
        ("a.png.meta", unity(("big", (0, 0, 9, 3), "outline: [[{x: 0, y: 0}]]"), ("small", (4, 1, 2, 2))), "overlap"),
        ("a.json", json.dumps({"frames": {"\ud800": packed(0, False), **FRAMES}}), "surrogate"),
        ("a.json", json.dumps({"frames": {"f": packed(0, False, vertices=[[0, 0]])}}), "polygons"),
        ("a.plist", plist({"f": cocos(0, False) | {"vertices": "0 0 1 0 1 1"}}), "polygons"),
        ("a.plist", plist({"f": cocos(0, False)}, size="{18,6}"), "18x6"),
        ("a.plist", plistlib.dumps({"frames": COCOS_FRAMES, "texture": {"width": 18, "height": 6}}), "18x6"),
        ("a.json", json.dumps({"frames": None, "meta": {"app": "aseprite", "image": "a.png"}}), "no frames"),
        ("a.tsx", tsx(more='trans="pink"'), "RRGGBB"),
        ("a.json", json.dumps({"frames": {}, "meta": {"image": "a.png"}}), "no frames"),
        ("a.tsx", '<tileset tilewidth="16" tileheight="16"><image source="a.png"/></tileset>', "larger"),
    ],
)
def test_an_atlas_that_might_mislead_is_a_warning(tmp_path, name, text, words):
    result = with_atlas(tmp_path, name, text)
    assert codes(result) == ["warning bad-atlas"]
    assert words in result.diagnostics[0].message


def test_no_frame_has_a_shape_or_a_slice_but_no_size(game):
    frames = {"bad": packed("?", False), "zero": {"frame": FRAMES["flat é"]["frame"], "sourceSize": {"w": 0, "h": 0}}}
    slices = [{"name": "s", "keys": [{"frame": 0, "bounds": {"x": 0, "y": 0, "w": 1, "h": 1}}]}]
    game.write("a.png", IMAGE)
    game.write("a.json", json.dumps({"frames": frames, "meta": {"slices": slices}}))
    game.run("build", ".")
    found = [(frame["size"], "slices" in frame) for frame in game.sidecar("a.png")["frames"]]
    assert found == [([0, 0], False), ([3, 2], True)]
    game.run("export", "phaser", ".", "--out", "out")


def test_frames_may_share_a_rectangle_or_an_edge(tmp_path):
    text = sparrow('x="0" y="0" w="5" h="3"', 'x="0" y="0" w="5" h="3"', 'x="4" y="0" w="5" h="3"')
    assert with_atlas(tmp_path, "a.xml", text).diagnostics == []


def test_many_faults_are_counted_rather_than_listed(tmp_path):
    result = with_atlas(tmp_path, "a.xml", sparrow('x="0" y="0" w="3" h="2"', *['x="?"'] * 40))
    assert len(result.diagnostics) == 6
    assert "35 more" in result.diagnostics[-1].message


@pytest.mark.fuzz
@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_any_bytes_give_a_result_or_a_diagnostic(tmp_path, name):
    random = np.random.default_rng(0)
    pieces = [
        b"",
        b"-",
        b"0",
        b"99999999999",
        b"1e999",
        b"nan",
        b"null",
        b'"',
        b"\n",
        b"[]",
        b":",
        b"\xff",
        rb"\ud800",
        b"<a/>",
    ]
    data = DESCRIPTIONS[name].encode()
    for _ in range(150):
        at = random.integers(len(data))
        result = with_atlas(
            tmp_path, name, data[:at] + pieces[random.integers(len(pieces))] + data[at + random.integers(3) :]
        )
        assert set(codes(result)) <= ({"warning bad-atlas", "warning empty"} if result.record else {"error bad-atlas"})


def swap_one_value(tree, random, values):
    """Somewhere in the tree, in place."""
    key = list(tree if isinstance(tree, dict) else range(len(tree)))[random.integers(len(tree))]
    if isinstance(tree[key], dict | list) and tree[key] and random.random() < 0.85:
        swap_one_value(tree[key], random, values)
    else:
        tree[key] = values[random.integers(len(values))]


TAGGED = {
    "frames": {f"{sprite} {n}.ase": packed(0, False, duration=1) for sprite in "ab" for n in range(2)},
    "meta": {
        "image": "a.png",
        "frameTags": [{"name": "t", "from": 0, "to": 1, "direction": "reverse"}] * 2,
        "slices": [{"name": "s", "keys": [{"frame": 0, "bounds": {"x": 0, "y": 0, "w": 1, "h": 1}}]}] * 2,
    },
}
COLLECTION = {"type": "tileset", "tilewidth": 3, "tileheight": 3}
COLLECTION["tiles"] = [{"id": 0, "image": "a.png", "width": 3, "height": 2}]
TREES = {name: text for name, text in DESCRIPTIONS.items() if name.endswith((".json", ".tsj", ".plist"))}
TREES |= {"tagged.json": json.dumps(TAGGED), "collection.tsj": json.dumps(COLLECTION)}


@pytest.mark.fuzz
@pytest.mark.parametrize("name", TREES)
def test_any_value_in_any_place_gives_a_result_or_a_diagnostic(tmp_path, name):
    random = np.random.default_rng(0)
    values = [-1, 0, 2**62, 0.5, float("nan"), "", "x", True, [], [[]], {}, {"x": {}}]
    is_plist = name.endswith(".plist")
    for _ in range(100):
        tree = plistlib.loads(TREES[name].encode()) if is_plist else json.loads(TREES[name])
        swap_one_value(tree, random, values)
        result = with_atlas(
            tmp_path, name, plistlib.dumps(tree, fmt=plistlib.FMT_BINARY) if is_plist else json.dumps(tree)
        )
        assert set(codes(result)) <= ({"warning bad-atlas", "warning empty"} if result.record else {"error bad-atlas"})
