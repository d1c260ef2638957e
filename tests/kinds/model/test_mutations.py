"""Any bytes give a record or a diagnostic, never another exception."""

import json
import random
import re
from collections import Counter

import pytest

from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone
from assetproc.settings.model import ModelSettings
from assetproc.sidecar.codec import decode, encode
from tests.kinds.model.animation.files import animate, turn
from tests.kinds.model.files import (
    DAE_INSTANCE,
    TRIANGLE,
    X_HEADER,
    Gltf,
    dae,
    dae_geometry,
    dae_primitive,
    ply,
    stl_binary,
    stl_text,
    x_binary,
    x_compressed,
    x_mesh,
    x_moved,
)
from tests.kinds.model.measuring import write

pytestmark = pytest.mark.fuzz

ROUNDS = 400
WORDS = [b"", b"0", b"1", b"-1", b"2.5", b"nan", b"1e400", b"4294967295", b"9" * 30, b"\0", b"\n", b"\\\n", b"#", b"}"]
VALUES = [-1, 0, 1, 2, 5, 5121, 2**31, 10**400, 1.5, float("nan"), None, True, "", "\ud800", "VEC4", [], [0, 0], {}]


def gltf_with_everything():
    gltf = Gltf()
    where, what = {"bufferView": gltf.view(b"\1"), "componentType": 5121}, {"bufferView": gltf.view(bytes(12))}
    target = gltf.accessor(TRIANGLE, sparse={"count": 1, "indices": where, "values": what})
    influences = {
        "JOINTS_0": gltf.accessor([[0] * 4] * 3, "u1"),
        "WEIGHTS_0": gltf.accessor([[9] * 4] * 3, "u1", normalized=True),
    }
    strip = gltf.primitive(TRIANGLE, [0, 1, 2, 0], influences, mode=5, material=0, targets=[{"POSITION": target}])
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": gltf.accessor(TRIANGLE)}}}
    leaf = gltf.node(name="Leaf", mesh=gltf.mesh(), extensions=instancing, rotation=[0, 1, 0, 0])
    skin = gltf.add("skins", joints=[leaf], inverseBindMatrices=gltf.accessor([list(range(16))]))
    gltf.node(mesh=gltf.mesh(strip, weights=[1]), skin=skin, children=[leaf])
    gltf.add("materials", name="Red")
    return gltf


FACES = [[0, 1, 2], [0, 1, 2, 1]]
X_MATERIALS = "MeshMaterialList { 1; 2; 0,0;; Material Red { } }"
DAE_PRIMITIVES = dae_primitive("polylist", "<vcount>4</vcount><p>0 1 2 1</p>") + dae_primitive("tristrips")
DAE_NODES = f'<node id="a"><rotate>0 0 1 30</rotate>{DAE_INSTANCE}</node><node><instance_node url="#a"/></node>'
SAMPLES = {
    "text.gltf": gltf_with_everything().text(),
    "binary.glb": gltf_with_everything().glb(),
    "text.obj": "o A\nv 0 0 0\nv 1 0 \\\n0\nv 0 2 3 # c\nusemtl M\nf 1/1/1 2//1 3\ng B\nf -1 -2 -3 1\n",
    "text.stl": stl_text(("A", [TRIANGLE]), ("B", [TRIANGLE])),
    "binary.stl": stl_binary([TRIANGLE] * 2, b"solid A"),
    "text.ply": ply(TRIANGLE, FACES),
    "binary.ply": ply(TRIANGLE, FACES, "binary_big_endian", "tristrips"),
    "text.x": f"{X_HEADER}{x_mesh('M', TRIANGLE, FACES, X_MATERIALS)} Frame A {{ {x_moved(1, 2, 3)} {{ M }} }}",
    "binary.x": x_binary(),
    "compressed.x": x_compressed(x_binary()),
    "text.dae": dae(DAE_NODES, dae_geometry(primitives=DAE_PRIMITIVES), asset='<unit meter="2"/>'),
}


def mutated(data, chance):
    at, other = chance.randrange(len(data)), chance.randrange(len(data))
    word = chance.choice(list(re.finditer(rb"[-\w.]+", data)))
    return chance.choice(
        [
            data[:at] + chance.randbytes(1) + data[at + 1 :],
            data[:at] + data[at + chance.randint(1, 30) :],
            data[:at] + data[other : other + 40] + data[at:],
            data[: word.start()] + chance.choice(WORDS) + data[word.end() :],
        ]
    )


def places(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places(tree[key])


def outcome(path, data, **settings):
    result = measure_alone(AssetSpec(str(write(path, data)), ModelSettings(**settings)))
    if result.record is None:
        (diagnostic,) = result.diagnostics
        assert diagnostic.code != "unverified"
        assert diagnostic.message.encode()
        return "refused"
    assert decode(encode(result.record, "json")) == result.record
    return "measured"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
def test_mutated_bytes(tmp_path, name):
    sample, chance = write(tmp_path / name, SAMPLES[name]).read_bytes(), random.Random(name)
    assert outcome(tmp_path / name, sample) == "measured"
    outcomes = Counter(outcome(tmp_path / name, mutated(sample, chance)) for _ in range(ROUNDS))
    assert outcomes.keys() == {"measured", "refused"}


@pytest.mark.filterwarnings("error")
def test_mutated_gltf_values(tmp_path):
    chance, outcomes = random.Random(5), Counter()
    for _ in range(4 * ROUNDS):
        tree = json.loads(SAMPLES["text.gltf"])
        parent, key = chance.choice(list(places(tree)))
        parent[key] = chance.choice(VALUES)
        outcomes[outcome(tmp_path / "a.gltf", json.dumps(tree))] += 1
    assert outcomes.keys() == {"measured", "refused"}


@pytest.mark.filterwarnings("error")
def test_mutated_gltf_animation(tmp_path):
    swing, cubic = (0, "rotation", [0, 1], [turn(0), turn(90)]), (1, "weights", [0, 2], range(6), "CUBICSPLINE")
    sample = animate(gltf_with_everything(), swing, cubic, (1, "scale", [1], [2, 2, 2], "STEP")).text()
    chance, outcomes = random.Random(5), Counter()
    for attempt in range(ROUNDS):
        tree = json.loads(sample)
        parent, key = chance.choice(list(places(tree)))
        # Most numbers are indices, and one that is wrong but in range goes deepest.
        parent[key] = chance.randrange(12) if isinstance(parent[key], int) else chance.choice(VALUES)
        outcomes[outcome(tmp_path / "a.gltf", json.dumps(tree), clips=("*",), bones=attempt % 8 == 0)] += 1
    assert outcomes.keys() == {"measured", "refused"}
