import io
import json
from base64 import b64encode

import numpy as np
import pytest
from PIL import Image

import assetproc
from assetproc.settings.check import CheckSettings
from tests.images import marked, png, saved
from tests.kinds.model.files import dae
from tests.pipeline.test_cache import GLTF

CONCAVE = marked(np.ones((16, 24)), (12, 0), (23, 15), (12, 11), (0, 15))
CONVEX = marked(np.ones((16, 16)), (8, 0), (15, 15), (0, 15))
MODEL = "v 0 0 0\nv 0.1 0 0\nv 0 2.2 0\no a\nf 1 2 3\no b\nf 1 2 3\n"
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no a\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def sliding(distance):
    """A triangle whose box has a diagonal of 5, with a clip that moves it along X."""
    arrays = [[[0, 0, 0], [3, 0, 0], [0, 4, 0]], [[0], [1]], [[0, 0, 0], [distance, 0, 0]]]
    data = [np.array(rows, "<f4").tobytes() for rows in arrays]
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    return json.dumps(
        GLTF
        | {
            "buffers": [{"uri": f"data:;base64,{b64encode(each).decode()}", "byteLength": len(each)} for each in data],
            "bufferViews": [{"buffer": index, "byteLength": len(each)} for index, each in enumerate(data)],
            "accessors": [
                {"bufferView": index, "componentType": 5126, "count": len(arrays[index]), "type": kind}
                for index, kind in enumerate(["VEC3", "SCALAR", "VEC3"])
            ],
            "nodes": [{"name": "Slider", "mesh": 0}],
            "animations": [{"name": "Run", "channels": [channel], "samplers": [{"input": 1, "output": 2}]}],
        }
    )


# For each rule: a name, an asset and a value that break it, and a change of asset or value that mends it.
RULES = {
    "max_file_kb": ("a.obj", MODEL + "#" * 1024, 1, {"value": 1.1}),
    "max_image_size": ("a.png", CONCAVE, 23, {"value": 24}),
    "power_of_two": ("a.png", CONCAVE, True, {"data": CONVEX}),
    "require_markers": ("a.png", png(), True, {"data": CONVEX}),
    "require_convex": ("a.png", CONCAVE, True, {"data": CONVEX}),
    "max_polygons": ("a.png", CONCAVE, 1, {"value": 2}),
    "max_triangles": ("a.obj", MODEL, 1, {"value": 2}),
    "max_geometries": ("a.obj", MODEL, 1, {"value": 2}),
    "min_extent": ("a.obj", MODEL, 2.3, {"value": 2.2}),
    "max_extent": ("a.obj", MODEL, 2.1, {"value": 2.2}),
    "name_pattern": ("Hero.png", png(), r"[a-z]+\.png", {"value": r"\w+\.png"}),
    "require_shapes": ("a.png", png(), ["body", "hurt"], {"value": ["body"]}),
    "require_collider": ("a.obj", MODEL, True, {"data": TETRAHEDRON.replace("o a", "o UCX_a")}),
    "max_colliders": ("a.obj", MODEL, 1, {"value": 2}),
    "max_collider_triangles": ("a.obj", TETRAHEDRON, 3, {"value": 4}),
    "max_collider_gap": ("a.obj", TETRAHEDRON, 1, {"value": 2}),
    "watertight": ("a.obj", TETRAHEDRON.removesuffix("f 2 3 4\n"), True, {"data": TETRAHEDRON}),
    "max_clip_reach": ("a.gltf", sliding(20), 3.9, {"value": 4.1}),
}
# What those rules judge must be asked for.
CONFIGS = {
    "require_shapes": 'sprite.shapes.body.method = "box"',
    "max_colliders": 'model.collider = "mesh"',
    "max_collider_triangles": 'model.collider = "mesh"',
    "max_collider_gap": 'ignore = "loose-fit"\nmodel.collider = "box"',
    "max_clip_reach": 'model.clips = "*"',
}


@pytest.mark.parametrize("rule", CheckSettings.__struct_fields__)
def test_each_rule_fails_check_alone_can_be_met_and_can_be_ignored(game, rule):
    name, data, value, fix = RULES[rule]
    code, setting = rule.replace("_", "-"), f"check.{rule}"
    game.write(name, data)
    game.write("assetproc.toml", CONFIGS.get(rule, ""))
    literal = f"'{value}'" if isinstance(value, str) else str(value).lower()
    assert game.codes("check", ".", "--no-sidecars", "--set", f"{setting}={literal}", status=1) == [(name, code)]
    assert assetproc.build(".", settings={setting: value}).diagnostics == []
    assert assetproc.check(".", settings={setting: value, "ignore": [code, "loose-fit"]}).diagnostics == []
    game.write(name, fix.get("data", data))
    assert assetproc.check(".", sidecars=False, settings={setting: fix.get("value", value)}).diagnostics == []


@pytest.mark.parametrize(
    ("rule", "remedy"), [("max_collider_gap", "model.collider"), ("max_clip_reach", "model.clips")]
)
def test_a_rule_on_what_was_not_measured_does_not_pass_in_silence(game, rule, remedy):
    game.write("a.gltf", sliding(0))
    assert f"; set {remedy}" in game.run("check", ".", "--no-sidecars", "--set", f"check.{rule}=1", status=1).stderr


def test_the_reach_of_clips_that_are_not_read_fails_but_a_still_model_passes(game):
    game.write("assetproc.toml", 'model.clips = "*"\ncheck.max_clip_reach = 1\nignore = "bad-animation"')
    game.write("still.dae", dae())
    game.write(
        "moving.dae", dae(libraries="<library_animations><animation><channel/></animation></library_animations>")
    )
    assert game.codes("check", "--no-sidecars", status=1) == [("moving.dae", "max-clip-reach")]


def test_missing_stale_and_bad_are_told_apart_and_nothing_is_changed(game):
    for name in ("good", "stale", "bad"):
        game.write(f"{name}.png", png())
    game.run("build", ".")
    game.run("check", ".")
    for name, data in {"stale": png("###"), "bad": b"", "new": png()}.items():
        game.write(f"{name}.png", data)
    before = game.files()
    assert game.codes("check", ".", status=1) == [
        ("bad.png", "unreadable"),
        ("new.png", "missing"),
        ("stale.png", "stale"),
    ]
    assert game.codes("check", ".", "--no-sidecars", status=1) == [("bad.png", "unreadable")]
    assert game.files() == before


def test_a_stripped_copy_is_judged_by_its_pixels(game):
    game.write("a.png", CONVEX)
    settings, copy = {"sprite.strip_markers": True}, game / "a.png.stripped.png"
    assetproc.build(".", settings=settings)
    copy.write_bytes(saved(Image.open(io.BytesIO(copy.read_bytes())), compress_level=0))
    assert assetproc.check(".", settings=settings).ok
    copy.write_bytes(CONVEX)
    assert [diagnostic.code for diagnostic in assetproc.check(".", settings=settings).diagnostics] == ["stale"]


def test_a_texture_is_validated_but_needs_and_gets_no_sidecar(game):
    game.write("assetproc.toml", "sidecar = false")
    game.write("a.png", png())
    game.run("build")
    game.run("check")
    assert list(game.files()) == ["a.png", "assetproc.toml"]
    game.write("a.png", "")
    game.run("check", status=1)


@pytest.mark.parametrize(
    ("one", "other"), [("Hero.png", "hero.png"), ("Art/a.png", "art/a.png"), ("e\u0301.png", "é.png")]
)
def test_names_that_collide_on_windows_and_macos(game, one, other):
    game.write(one, png())
    if (game / other).exists():
        pytest.skip("this disk cannot hold both")
    game.write(other, png())
    assert game.codes("check", ".", "--no-sidecars", status=1) == [(other, "case-collision")]


def test_a_warning_fails_only_under_strict_and_not_if_ignored(game):
    game.write("a.png", png("."))
    game.run("check", ".", "--no-sidecars")
    game.run("check", ".", "--no-sidecars", "--strict", status=1)
    assert game.codes("check", ".", "--no-sidecars", "--strict", "--set", 'ignore=["empty"]') == []


def test_an_error_in_an_asset_cannot_be_ignored(game):
    game.write("a.png", "")
    game.run("check", ".", "--set", "ignore=unreadable", status=1)


def test_finding_nothing_to_check_is_an_error(game):
    assert game.codes("check", ".", status=1) == [(".", "no-assets")]
