import json

import jsonschema
import msgspec
import numpy as np
import pytest

import assetproc
from assetproc.sidecar.agreement import first_difference
from assetproc.sidecar.codec import decode, encode, schema
from tests.conftest import REPOSITORY

GOLDEN = REPOSITORY / "tests/sidecar/format-1"
GOLDEN_FILES = sorted(GOLDEN.rglob("*bounds.*"))


def tree_of(path):
    return json.loads(path.read_bytes()) if path.suffix == ".json" else msgspec.msgpack.decode(path.read_bytes())


@pytest.mark.parametrize("path", GOLDEN_FILES, ids=lambda path: path.name)
def test_every_format_1_sidecar_opens_whole_and_fits_the_schema(path):
    """These files were written by version 1.0.0, and those in release-2/ by 1.1.0. Never regenerate them."""
    assert json.loads(encode(assetproc.load(path), "json")) == tree_of(path)
    jsonschema.validate(tree_of(path), schema())


def test_a_method_from_a_later_version_is_accepted():
    tree = tree_of(GOLDEN / "sheet.png.bounds.json")
    tree["frames"][0]["method"] = "unheard-of"
    assert decode(json.dumps(tree).encode()).frames[0].method == "unheard-of"
    jsonschema.validate(tree, schema())


@pytest.mark.parametrize("config", sorted(GOLDEN.rglob("assetproc.toml")), ids=lambda path: path.parent.name)
def test_the_config_of_each_release_opens(game, config):
    game.run("build", ".", "--config", config, "--root", ".", "--no-cache")


def test_the_schema_refuses_a_wrong_sidecar(game):
    validator = jsonschema.Draft202012Validator(json.loads(game.run("schema").stdout))
    good = tree_of(GOLDEN / "sheet.png.bounds.json")
    assert validator.is_valid(good | {"added_later": 1})
    assert not any(validator.is_valid(good | change) for change in ({"assetproc": 2}, {"size": [1]}, {"kind": "model"}))


def test_numbers_are_as_brief_as_32_bits_allow_and_no_point_spans_lines(sample_game):
    sample_game.run("build", "assets", "--out", "out", "--method", "outline", "--volumes", "obb,hull,local_box")
    numbers = []
    for name, data in sample_game.files("out").items():
        if name.endswith(".json"):
            json.loads(data, parse_float=numbers.append)
            assert not any(line.strip()[:1] in b"-0123456789" for line in data.splitlines())
    assert len(numbers) > 100
    assert all(float(text) == float(str(np.float32(text))) and not text.endswith(".0") for text in numbers)


@pytest.mark.parametrize("name", ["1.0", "[1.0, 2.0]", 'a"\n'])
def test_a_name_that_looks_like_a_number_is_left_alone(name):
    model = assetproc.load(GOLDEN / "block.obj.bounds.json")
    renamed = msgspec.structs.replace(model.geometries[0], node=name, path=[name], material=name)
    model = msgspec.structs.replace(model, geometries=[renamed])
    assert decode(encode(model, "json")) == model


@pytest.mark.parametrize(
    ("change", "same"),
    [
        ({}, True),
        ({"box": {"min": [1e-9, 0, 0], "max": [2.0000002, 1, 1]}}, True),
        ({"box": {"min": [0, 0, 0], "max": [2.0001, 1, 1]}}, False),
        ({"triangles": 5}, False),
        ({"source": "other.obj"}, False),
        ({"geometries": []}, False),
        ({"extra": 1}, False),
    ],
)
def test_a_sidecar_is_stale_beyond_a_few_roundings(change, same):
    path = GOLDEN / "block.obj.bounds.json"
    assert (first_difference(json.dumps(tree_of(path) | change).encode(), assetproc.load(path), "json") is None) == same
