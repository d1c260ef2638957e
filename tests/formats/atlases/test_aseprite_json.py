"""Aseprite counts tags and slice keys by the frames of their source file."""

import json

import pytest

from tests.formats.atlases.samples import packed, with_atlas
from tests.images import codes


def export(folder, names, tags="", slices=()):
    """A tag is written name:from:to, and a slice is a name and, by frame, its widths."""
    frames = [packed(0, False, filename=name, duration=100) for name in names]
    listed = [dict(zip(("name", "from", "to", "direction"), tag.split(":"), strict=False)) for tag in tags.split()]
    keys = [
        {
            "name": name,
            "keys": [{"frame": frame, "bounds": {"x": 0, "y": 0, "w": w, "h": 1}} for frame, w in widths.items()],
        }
        for name, widths in slices
    ]
    return with_atlas(folder, "a.json", json.dumps({"frames": frames, "meta": {"frameTags": listed, "slices": keys}}))


def run(label, *numbers):
    return [f"{label} {number}.aseprite" for number in numbers]


def tags_of(result):
    return " ".join(f"{tag.name}:{tag.first}:{tag.last}" for tag in result.record.tags or ())


def widths_of(result):
    return [frame.slices and frame.slices["hit"].max[0] for frame in result.record.frames]


TWO_SPRITES = run("hero", 0, 1, 2) + run("bat", 0, 1)
BY_TAG = ["hero_idle_0", "hero_idle_1", "hero_run_0", "hero_run_1", "bat_idle_0", "bat_run_0", "bat_run_1"]


@pytest.mark.parametrize(
    ("names", "listed", "placed"),
    [
        (TWO_SPRITES, "idle:0:0 run:1:2 fly:0:1", "idle:0:0 run:1:2 fly:3:4"),
        (TWO_SPRITES, "run:0:2 fly:0:1", "run:0:2 fly:3:4"),
        (TWO_SPRITES, "bat_fly:0:1", "bat_fly:3:4"),
        (["hero_0", "hero_1", "bat_0", "bat_1"], "run:0:1 fly:0:1", "run:0:1 fly:2:3"),
        (run("hero (body)", 0, 1) + run("hero (hat)", 0, 1), "run:1:1", "run:1:1 run:3:3"),
        (run("hero #run", 0, 1), "idle:0:1 run:2:3 die:4:4", "run:0:1"),
        ([*run("hero #run", 0, 1), "hero #die.aseprite"], "run:1:2 die:4:4", "run:0:1 die:2:2"),
        (run("hero", 0, 2, 3), "idle:0:1 run:2:3", "idle:0:0 run:1:2"),
        (run("hero", 1, 2), "idle:0:1 run:2:2", "idle:0:0 run:1:1"),
        (run("hero (body)", 0, 1, 2) + run("hero (hat)", 0, 1), "run:1:2", "run:1:2 run:4:4"),
        (run("hero #run", 0, 1), "idle:0:1 run:2:3 step:3:3", "run:0:1 step:1:1"),
        (run("hero #run", 0, 1) + run("bat #fly", 0, 1), "run:0:1 fly:2:3", "run:0:1 fly:2:3"),
        (["0", "2", "3"], "idle:0:1 run:2:3", "idle:0:0 run:1:2"),
        (BY_TAG, "idle:0:1 run:2:3 idle:0:0 run:1:2", "idle:0:1 run:2:3 idle:4:4 run:5:6"),
        (
            ["hat_idle_0", "hat_run_0", "arm_idle_0", "arm_run_0"],
            "idle:0:0 run:1:1",
            "idle:0:0 run:1:1 idle:2:2 run:3:3",
        ),
        (["run_0", "run_1"], "idle:0:1 run:2:3", "run:0:1"),
        # These count the sheet's frames already.
        (run("hero", 0, 2, 3), "idle:0:0 run:1:2", "idle:0:0 run:1:2"),
        (run("hero", 1, 2, 3), "idle:0:1", "idle:0:1"),
        (["idle_0", "idle_1", "run_0", "run_1"], "idle:0:1 run:2:3", "idle:0:1 run:2:3"),
        (["idle1", "idle2", "hit1"], "idle:0:1 hit:2:2", "idle:0:1 hit:2:2"),
        (["idle_0", "idle_1", "run_0", "run_1"], "run:2:3 all:0:3 idle:0:1", "run:2:3 all:0:3 idle:0:1"),
        (["idle:0", "run:1", "run:2"], "idle:0:0 run:1:1", "idle:0:0 run:1:1"),
        (["run", "run", "idle"], "run:0:1 idle:2:2", "run:0:1 idle:2:2"),
    ],
)
def test_tags_land_on_their_own_frames(tmp_path, names, listed, placed):
    result = export(tmp_path, names, listed)
    assert (tags_of(result), result.diagnostics) == (placed, [])


@pytest.mark.parametrize(
    ("names", "listed", "placed"),
    [
        (run("hero", 0, 1, 2), "idle:0:-1 run:1:2", "run:1:2"),
        (run("hero", 0, 1, 2), "idle:0:? run:1:2", "run:1:2"),
        (["0", "1"], "idle:0:1 run:2:3", "idle:0:1"),
        (TWO_SPRITES, "whose:0:1", ""),
        (TWO_SPRITES, "all:0:2 inner:0:0", ""),
        ([*BY_TAG[:4], "bat__0"], "a:0:1 b:2:3 c:0:0 d:0:0", "a:0:1 b:2:3 c:0:0 d:0:0"),
        (["hero_0", "hero_1", "bat_0", "bat_1"], "whose:0:1", "whose:0:1"),
    ],
)
def test_a_tag_that_cannot_be_placed_is_a_warning_and_costs_no_frame(tmp_path, names, listed, placed):
    result = export(tmp_path, names, listed)
    assert (tags_of(result), len(result.record.frames), codes(result)) == (placed, len(names), ["warning bad-atlas"])


@pytest.mark.parametrize(
    ("names", "tags", "slices", "widths", "found"),
    [
        (TWO_SPRITES, "", [("hit", {1: 2}), ("hit", {0: 3})], [None, 2, 2, 3, 3], []),
        (TWO_SPRITES, "", [("hit", {1: 2})], [None] * 5, ["warning bad-atlas"]),
        (run("hero (body)", 0, 1) + run("hero (hat)", 0, 1), "", [("hit", {0: 1, 1: 2})], [1, 2, 1, 2], []),
        (run("hero #run", 0, 1), "idle:0:1 run:2:3", [("hit", {0: 1, 3: 2})], [1, 2], []),
        (run("hero", 0, 1), "", [("hit", {0: 1}), ("bad", {0: "?"})], [1, 1], ["warning bad-atlas"]),
    ],
)
def test_slice_keys_land_on_their_own_frames(tmp_path, names, tags, slices, widths, found):
    result = export(tmp_path, names, tags, slices)
    assert (widths_of(result), codes(result)) == (widths, found)


def test_too_many_slices_are_left_out(tmp_path):
    result = export(tmp_path, run("hero", *range(1025)), "", [(f"s{index}", {0: 1}) for index in range(1024)])
    assert (set(widths_of(result)), codes(result)) == ({None}, ["warning bad-atlas"])


def test_a_tag_keeps_its_direction(tmp_path):
    tags = export(tmp_path, run("hero", 0, 1), "a:0:0:pingpong_reverse b:1:1:forward").record.tags
    assert [tag.direction for tag in tags] == ["pingpong_reverse", "forward"]
