import codecs
import contextlib
import json
import random
import struct

import msgspec
import pytest
from msgspec.structs import replace

from assetproc.sidecar.codec import SidecarError, encode
from tests.runtime.runtimes import plain
from tests.runtime.samples import (
    BUNDLE,
    EMPTY_FRAME,
    FULL_FRAME,
    FULL_GEOMETRY,
    FULL_MAP_SHAPE,
    LAYERS,
    MAP,
    MODEL,
    PLAIN_GEOMETRY,
    PLAIN_SHAPE,
    SPRITE,
)

FORMATS = ["json", "msgpack"]
DAMAGED = r"^cannot load the stream: it is damaged or is not a sidecar \(.+\); build it again$"


def tree(record):
    return json.loads(encode(record, "json"))


def write(value, format):
    return json.dumps(value).encode() if format == "json" else msgspec.msgpack.encode(value)


def with_extra_key(raw, format):
    """The sprite, with an unknown key whose value is these very bytes."""
    data = write(tree(SPRITE) | {"extra": None}, format)
    return data.removesuffix(b"null}") + raw + b"}" if format == "json" else data.removesuffix(b"\xc0") + raw


@pytest.mark.parametrize(
    "record", [SPRITE, FULL_FRAME, MODEL, FULL_GEOMETRY, MAP, FULL_MAP_SHAPE], ids=lambda record: type(record).__name__
)
def test_the_samples_leave_no_field_at_its_default(record):
    """So a field added to the format fails here until the C# reads it."""
    assert len(msgspec.to_builtins(record).keys() - {"kind"}) == len(record.__struct_fields__)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("record", [SPRITE, MODEL, MAP, BUNDLE], ids=lambda record: record.kind)
def test_reads_every_field(runtime, record, format):
    assert runtime.load(encode(record, format), record.kind) == plain(record)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).encode(),
        lambda text: json.dumps(json.loads(text), separators=(",", ":")).replace("/", "\\/").encode(),
        lambda text: b"\n " + text.replace("48.75", "4875E-2").replace(":", " : ").encode() + b"\n\n",
    ],
    ids=["bom and crlf", "sorted with tabs", "minified and escaped", "spaces and exponents"],
)
def test_reads_json_as_another_tool_saved_it(runtime, resave):
    assert runtime.load(resave(encode(BUNDLE, "json").decode()), "bundle") == plain(BUNDLE)


@pytest.mark.parametrize(
    ("tag", "layout", "number"),
    [
        *[(0xCA, "f", -0.375), (0xCB, "d", 0.375)],
        *[(0xCC, "B", 200), (0xCD, "H", 60000), (0xCE, "I", 2**31), (0xCF, "Q", 2**63)],
        *[(0xD0, "b", -100), (0xD1, "h", -30000), (0xD2, "i", -(2**31)), (0xD3, "q", -(2**40))],
        *[(0x7F, "", 127), (0xE0, "", -32)],
    ],
)
def test_reads_each_msgpack_number(runtime, tag, layout, number):
    packed = bytes([tag]) + (struct.pack(">" + layout, number) if layout else b"")
    data = encode(SPRITE, "msgpack").replace(msgspec.msgpack.encode(48.75), packed)
    assert runtime.load(data, "sprite")["frames"][0]["area"] == number


@pytest.mark.parametrize("format", FORMATS)
def test_ignores_keys_that_it_does_not_know(runtime, format):
    def widened(value, key=None):
        if isinstance(value, dict):
            fields = {name: widened(item, name) for name, item in value.items()}
            return (
                fields
                if key in ("assets", "slices", "shapes")
                else {"new": [{"box": '"]}'}, None, True, -1e-9]} | fields
            )
        return [widened(item) for item in value] if isinstance(value, list) else value

    assert runtime.load(write(widened(tree(BUNDLE)), format), "bundle") == plain(BUNDLE)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("method", ["none", "circle", "capsule", "tile", "character", "not invented yet"])
def test_csharp_takes_any_method(csharp, method, format):
    frame = replace(FULL_FRAME, method=method, shapes={"hit": replace(PLAIN_SHAPE, method=method)})
    sprite = replace(SPRITE, frames=[frame])
    assert csharp.load(encode(sprite, format), "sprite") == plain(sprite)


def test_skips_every_msgpack_type_under_an_unknown_key(runtime):
    sizes = [0, 1, 2, 3, 4, 8, 16, 40, 300, 70_000]
    values = [
        [b"\xc1" * n, "x" * n, msgspec.msgpack.Ext(5, b"\xc1" * n), [0] * n, dict.fromkeys(range(n))] for n in sizes
    ]
    assert runtime.load(with_extra_key(msgspec.msgpack.encode(values), "msgpack"), "sprite") == plain(SPRITE)


@pytest.mark.parametrize("format", FORMATS)
def test_refuses_a_newer_format_whatever_it_holds(runtime, format):
    with pytest.raises(SidecarError, match=r"it is in format 2, and this \S+ reads up to 1; "):
        runtime.load(write({"kind": "font", "frames": 3, "assetproc": 2}, format), "sprite")


@pytest.mark.parametrize(("record", "kind"), [(SPRITE, "model"), (MODEL, "bundle"), (BUNDLE, "map"), (MAP, "sprite")])
def test_refuses_another_kind(runtime, record, kind):
    with pytest.raises(SidecarError, match=f"it holds a {record.kind}, not a {kind}$"):
        runtime.load(encode(record, "json"), kind)


def test_names_the_file(runtime, tmp_path):
    path = tmp_path / "héros 1.png.bounds.json"
    path.write_bytes(encode(SPRITE, "json"))
    assert runtime.load_sprite_file(path) == plain(SPRITE)
    path.write_bytes(b"{")
    with pytest.raises(SidecarError) as caught:
        runtime.load_sprite_file(path)
    assert str(caught.value).startswith(f"cannot load {path}: it is damaged")


BAD_DATA = {
    "empty": b"",
    "only a bom": codecs.BOM_UTF8,
    "an image": b"\x89PNG\r\n\x1a\n" + bytes(40),
    "an lfs pointer": b"version https://git-lfs.github.com/spec/v1\n",
    "another program's json": b'{"frames": []}',
    "a list": b"[1]",
    "utf-16": encode(SPRITE, "json").decode().encode("utf-16"),
    "latin-1": encode(SPRITE, "json").replace("é".encode(), b"\xe9"),
    "two json files": encode(SPRITE, "json") * 2,
    "two msgpack files": encode(SPRITE, "msgpack") * 2,
    "an unknown kind": write(tree(SPRITE) | {"kind": "font"}, "json"),
    "a bad escape": with_extra_key(rb'"\u12"', "json"),
    "nan": with_extra_key(b"NaN", "json"),
    "a trailing comma": with_extra_key(b"[1,]", "json"),
    "deep json lists": with_extra_key(b"[" * 200_000, "json"),
    "deep json objects": with_extra_key(b'{"a":' * 200_000, "json"),
    "deep msgpack lists": with_extra_key(b"\x91" * 200_000, "msgpack"),
    "deep msgpack maps": with_extra_key(b"\x81" * 200_000, "msgpack"),
    **{
        f"a {name} of {length.hex()}": with_extra_key(tag + length, "msgpack")
        for name, tag in {"bin": b"\xc6", "ext": b"\xc9", "text": b"\xdb", "list": b"\xdd", "map": b"\xdf"}.items()
        for length in (b"\x7f\xff\xff\xff", b"\xff\xff\xff\xff")
    },
}


@pytest.mark.parametrize("name", BAD_DATA)
def test_refuses_what_is_no_sidecar(runtime, name):
    with pytest.raises(SidecarError, match=DAMAGED):
        runtime.load(BAD_DATA[name], "sprite")


@pytest.mark.parametrize(
    "change",
    [{"name": 3}, {"rect": [1, 2, 3]}, {"size": [1.5, 2]}, {"hull": None}, {"area": "48"}, {"convex": 1}, {"box": []}],
    ids=str,
)
def test_names_the_key_whose_value_is_wrong(runtime, change):
    sprite = tree(SPRITE)
    sprite["frames"][0] |= change
    with pytest.raises(SidecarError, match=f"damaged.*{next(iter(change))}"):
        runtime.load(write(sprite, "json"), "sprite")


def test_names_the_key_that_is_missing(runtime):
    model = tree(MODEL)
    del model["geometries"][1]["sphere"]
    with pytest.raises(SidecarError, match=r"damaged.*`sphere`"):
        runtime.load(write(model, "json"), "model")


@pytest.mark.parametrize("radius", [-1.0, float("nan"), float("inf"), 1e39])
def test_csharp_refuses_a_radius_that_no_sphere_can_have(csharp, radius):
    with pytest.raises(SidecarError, match=r"damaged.*`radius`"):
        csharp.load(encode(replace(MODEL, sphere=replace(MODEL.sphere, radius=radius)), "msgpack"), "model")


@pytest.mark.parametrize("format", FORMATS)
def test_refuses_a_file_cut_anywhere(runtime, format):
    data = encode(SPRITE, format).removesuffix(b"\n")
    for length in range(len(data)):
        with pytest.raises(SidecarError, match=DAMAGED):
            runtime.load(data[:length], "sprite")


@pytest.mark.parametrize("format", FORMATS)
def test_changed_bytes_raise_no_other_exception(runtime, format):
    dice, loaded = random.Random(5), []
    for _ in range(300):
        data = bytearray(encode(BUNDLE, format))
        data[dice.randrange(len(data))] = dice.choice([dice.randrange(256), dice.choice(data)])
        with contextlib.suppress(SidecarError):
            loaded.append(runtime.load(bytes(data), "bundle"))
    assert 0 < len(loaded) < 300


def test_csharp_closes_the_stream(csharp):
    assert csharp.ask("left_open", SPRITE) is False


def test_finds_the_first_frame_of_a_name(runtime):
    sprite = replace(SPRITE, frames=[FULL_FRAME, EMPTY_FRAME, replace(FULL_FRAME, name="gap")])
    assert runtime.frame(sprite, "gap") == plain(EMPTY_FRAME)
    with pytest.raises(KeyError, match=r"héros\.png has no frame named 'Gap'"):
        runtime.frame(sprite, "Gap")


def test_finds_a_level_and_its_first_layer_of_a_name(runtime):
    assert runtime.layer(MAP, "Cave", "Ground") == plain(LAYERS[0])
    with pytest.raises(KeyError, match=r"world\.ldtk has no level named 'cave'"):
        runtime.layer(MAP, "cave", "Ground")
    with pytest.raises(KeyError, match="the level 'Hall' has no layer named 'Ground'"):
        runtime.layer(MAP, "Hall", "Ground")


def test_finds_the_first_geometry_of_a_node(runtime):
    model = replace(MODEL, geometries=[FULL_GEOMETRY, PLAIN_GEOMETRY, replace(FULL_GEOMETRY, node="Body")])
    assert runtime.geometry(model, "Body") == plain(PLAIN_GEOMETRY)
    with pytest.raises(KeyError, match=r"tank\.fbx has no geometry named 'Tank'"):
        runtime.geometry(model, "Tank")


def test_finds_a_clip_by_name(runtime):
    assert runtime.clip(MODEL, "Run") == plain(MODEL.clips[0])
    for model in MODEL, replace(MODEL, clips=None):
        with pytest.raises(KeyError, match=r"tank\.fbx has no clip named 'run'; model\.clips"):
            runtime.clip(model, "run")


@pytest.mark.parametrize("change", [{"triangles": [[0, 1, 4]]}, {"triangles": [[0, -1, 2]]}, {"type": "cone"}], ids=str)
@pytest.mark.parametrize("index", [3, 4], ids=["hull", "mesh"])
def test_refuses_a_collider_that_no_query_could_use(runtime, index, change):
    model = tree(MODEL)
    model["colliders"][index] |= change
    with pytest.raises(SidecarError, match=f"damaged.*{next(iter(change))}"):
        runtime.load(write(model, "json"), "model")


@pytest.mark.parametrize("colliders", [None, MODEL.colliders[:4]], ids=["no colliders", "convex colliders"])
def test_the_tag_is_xnas(runtime, colliders):
    assert runtime.to_tag(replace(MODEL, colliders=colliders)) == {
        "BoundingBoxs": [{"min": [-1, 0.5, -2], "max": [1.5, 2, 3]}, {"min": [0, 0, 0], "max": [2, 0, 4]}],
        "BoundingSpheres": [{"center": [0.25, 1.25, 0.5], "radius": 2.875}, {"center": [1, 0, 2], "radius": 3}],
    }


def test_with_a_mesh_the_tag_has_its_corners_clockwise_and_the_tightest_sphere_that_was_built(runtime):
    tag = runtime.to_tag(MODEL)
    assert tag["Vertices"] == [[0, 0, 0], [6, 0, 0], [0, 6, 0], [0, 0, 0], [0, 0, 6], [6, 0, 0]]
    assert tag["BoundingSphere"] == plain(MODEL.min_sphere)
    assert runtime.to_tag(replace(MODEL, min_sphere=None))["BoundingSphere"] == plain(MODEL.sphere)
