"""FBX. Its reader is native, so these build in a worker."""

import struct
import subprocess
import sys

import numpy as np
import pytest

from tests.kinds.model.files import TRIANGLE, TRIANGLE_BOX, fbx, fbx_array, fbx_geometry, fbx_node
from tests.kinds.model.measuring import boxes, built, labels, refusal, write

CLEAN = fbx(fbx_geometry(1) + fbx_node(2, "Tête {"), [(1, 2), (2, 0)])

VERSION_6 = """; FBX 6.1.0 project file
FBXHeaderExtension: {
    FBXVersion: 6100
}
Objects: {
    Model: "Model::Tête {", "Mesh" {
        Vertices: 0,0,0,1,0,0
        ,0,2,3
        PolygonVertexIndex: 0,1,-3
    }
    Texture: "Texture::Skin", "TextureVideoClip" {
        FileName: "C:\\art\\skin.tga"
    }
}
Connections: {
    Connect: "OO", "Model::Tête {", "Model::Scene"
}
"""


def binary():
    """Version 7.4. Each record is where it ends, the count and size of its values, its name, and then its children."""

    def value(item):
        if isinstance(item, np.ndarray):
            return item.dtype.char.encode() + struct.pack("<III", item.size, 0, item.nbytes) + item.tobytes()
        return b"S" + struct.pack("<I", len(item)) + item if isinstance(item, bytes) else b"L" + struct.pack("<q", item)

    def append(data, records):
        for name, items, children in records:
            start, values = len(data), b"".join(map(value, items))
            data += struct.pack("<IIIB", 0, len(items), len(values), len(name)) + name + values
            struct.pack_into("<I", data, start, len(append(data, children) if children else data))
        data += bytes(13)
        return data

    arrays = [(b"Vertices", [np.array(TRIANGLE, "d")], []), (b"PolygonVertexIndex", [np.array([0, 1, -3], "i")], [])]
    geometry = (b"Geometry", [1, b"\0\1Geometry", b"Mesh"], arrays)
    node = (b"Model", [2, "Tête {\0\1Model".encode(), b"Mesh"], [])
    links = [(b"C", [b"OO", 1, 2], []), (b"C", [b"OO", 2, 0], [])]
    header = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))
    return bytes(append(header, [(b"Objects", [], [geometry, node]), (b"Connections", [], links)]))


def test_every_spelling_reads_alike(tmp_path):
    uvs = 'MappingInformationType: "ByPolygonVertex"\nReferenceInformationType: "IndexToDirect"\n'
    uvs = f"LayerElementUV: 0 {{\n{uvs}{fbx_array('UV', [0, 0])}{fbx_array('UVIndex', [0, 0, 50])}}}\n"
    files = {
        "clean.fbx": CLEAN,
        "bom and crlf.FBX": "\ufeff" + CLEAN.replace("\n", "\r\n\t"),
        "cr.fbx": CLEAN.replace("\n", "\r"),
        "version 6.fbx": VERSION_6,
        "binary.fbx": binary(),
        "bad uv index.fbx": CLEAN.replace("Vertices", uvs + "Vertices"),
    }
    results = {name: (labels(model), boxes(model)) for name, model in built(tmp_path, files).items()}
    assert results == dict.fromkeys(files, ([("Tête {", None, 1)], [TRIANGLE_BOX]))


def test_instances_have_their_own_transforms_and_materials(tmp_path):
    slots = 'MappingInformationType: "ByPolygon"\nReferenceInformationType: "IndexToDirect"\n'
    slots = f"LayerElementMaterial: 0 {{\n{slots}{fbx_array('Materials', [0, 1, 0])}}}\n"
    objects = (
        fbx_geometry(1, [*TRIANGLE, [-1, 0, 0], [9, 9, 9]], [[0, 4], [0, 1, 2, 3], [0, 1, 2]], slots)
        + fbx_node(2, "Body", Lcl_Translation=(10, 0, 0), GeometricTranslation=(0, 5, 0))
        + fbx_node(3, "Door", Lcl_Scaling=(2, 1, 1))
        + 'Material: 4, "Material::Red", "" {\n}\nMaterial: 5, "Material::Blue", "" {\n}\n'
    )
    links = [(2, 0), (3, 2), (1, 2), (1, 3), (4, 2), (5, 2), (5, 3), (4, 3)]
    model = built(tmp_path, {"car.fbx": fbx(objects, links)})["car.fbx"]
    assert labels(model) == [("Body", "Blue", 2), ("Body", "Red", 1), ("Body/Door", "Red", 2), ("Body/Door", "Blue", 1)]
    # A geometric transform moves a node's mesh, and not its children.
    assert boxes(model) == [(9, 5, 0, 11, 7, 3), (10, 5, 0, 11, 7, 3), (8, 0, 0, 12, 2, 3), (10, 0, 0, 12, 2, 3)]


@pytest.mark.parametrize(
    ("settings", "box"),
    [
        ({}, TRIANGLE_BOX),
        ({"fbx_units": "cm"}, (0, 0, 0, 2.54, 5.08, 7.62)),
        ({"fbx_units": "m", "fbx_up": "y"}, (0, 0, -0.0508, 0.0254, 0.0762, 0)),
    ],
)
def test_units_and_up_axis(tmp_path, settings, box):
    inches = fbx(fbx_geometry(1) + fbx_node(2, "Part"), [(1, 2), (2, 0)], centimetres=2.54, z_up=True)
    assert boxes(built(tmp_path, {"a.fbx": inches}, **settings)["a.fbx"]) == [pytest.approx(box, abs=1e-12)]


@pytest.mark.parametrize(
    ("pose", "skin", "morph"),
    [("auto", (100, 0, 0, 101, 2, 3), (100, 0, 0, 101, 2, 3)), ("posed", (0, 7, 0, 1, 9, 3), (100, 0, 0, 101, 2, 5))],
)
def test_skins_and_blend_shapes_apply_only_when_posed(tmp_path, pose, skin, morph):
    mesh = fbx_geometry(1) + fbx_node(2, "Body", Lcl_Translation=(100, 0, 0))
    weights = fbx_array("Indexes", [0, 1, 2]) + fbx_array("Weights", [1, 1, 1])
    weights += fbx_array("Transform", np.eye(4).ravel()) + fbx_array("TransformLink", np.eye(4).ravel())
    bone = fbx_node(3, "Bone", Lcl_Translation=(0, 7, 0))
    bone += f'Deformer: 4, "Deformer::", "Skin" {{\n}}\nDeformer: 5, "SubDeformer::", "Cluster" {{\n{weights}}}\n'
    shape = f'Geometry: 3, "Geometry::", "Shape" {{\n{fbx_array("Indexes", [2])}{fbx_array("Vertices", [0, 0, 4])}}}\n'
    shape += 'Deformer: 4, "Deformer::", "BlendShape" {\n}\nDeformer: 5, "SubDeformer::", "BlendShapeChannel" {\n'
    shape += f"DeformPercent: 50\n{fbx_array('FullWeights', [100])}}}\n"
    links = [(1, 2), (2, 0), (4, 1), (5, 4), (3, 5)]
    results = built(tmp_path, {"skin.fbx": fbx(mesh + bone, links), "morph.fbx": fbx(mesh + shape, links)}, pose=pose)
    assert (boxes(results["skin.fbx"]), boxes(results["morph.fbx"])) == ([skin], [morph])


def test_damaged_files_are_refused(tmp_path):
    files = {
        "index.fbx": CLEAN.replace("0,1,-3", "0,7,-3"),
        "cycle.fbx": fbx(fbx_geometry(1) + fbx_node(2, "A") + fbx_node(3, "B"), [(1, 2), (2, 3), (3, 2)]),
        "another format.fbx": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        "cut binary.fbx": binary()[:-60],
    }
    files |= {f"cut {size}.fbx": CLEAN[:size] for size in range(CLEAN.index("Objects:") + 8, len(CLEAN) - 1)}
    results = built(tmp_path, files)
    assert {name: str(result).partition(":")[0] for name, result in results.items()} == dict.fromkeys(
        files, "unreadable"
    )


def test_a_missing_library_names_the_pythons_that_have_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ufbx", None)
    assert refusal(tmp_path / "a.fbx", CLEAN).startswith("missing-reader: reading FBX needs the ufbx library")


MANY_LOADS = """
import gc, resource, sys
from assetproc.kinds.process import measure_alone
from assetproc.kinds.jobs import AssetSpec
from assetproc.settings.model import ModelSettings

for load in range(1000):
    result = measure_alone(AssetSpec(sys.argv[1], ModelSettings(pose=("bind", "posed")[load % 2])))
    assert len(result.record.geometries) == 3
    if load in (99, 999):
        gc.collect()
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, len(gc.get_objects()))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs the resource module")
def test_memory_stays_flat_over_a_thousand_files(tmp_path):
    objects = fbx_geometry(1, TRIANGLE * 1000) + "".join(fbx_node(id, "Copy") for id in (2, 3, 4))
    path = write(tmp_path / "a.fbx", fbx(objects, [(1, 2), (1, 3), (1, 4), (2, 0), (3, 2), (4, 2)]))
    # Development mode overwrites freed memory, so that a reference too few crashes.
    done = subprocess.run([sys.executable, "-X", "dev", "-c", MANY_LOADS, path], capture_output=True, check=True)
    early_peak, early_objects, late_peak, late_objects = map(int, done.stdout.split())
    assert late_peak < early_peak * 1.05
    assert late_objects < early_objects + 100
