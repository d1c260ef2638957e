"""The document, its buffers and accessors, and the scene."""

import json
import os

import numpy as np
import pytest
import trimesh

from tests.kinds.model.files import TRIANGLE, TRIANGLE_BOX, Gltf, gltf_triangle
from tests.kinds.model.measuring import boxes, labels, measure, refusal


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.gltf"


CLEAN = gltf_triangle(name="Tête").text()
SPELLINGS = {
    "clean": CLEAN,
    "glb under the other ending": gltf_triangle(name="Tête").glb(),
    "bom, crlf and tabs": "\ufeff" + CLEAN.replace("\\u00ea", "ê").replace("\n ", "\r\n\t"),
    "utf-16": CLEAN.encode("utf-16"),
    "wrong bounds": CLEAN.replace('"count"', '"min": [NaN, 5, 5], "max": [9, 9, Infinity], "count"'),
    "whole numbers as reals": CLEAN.replace('"count": 3', '"count": 3.0'),
    "missing material": CLEAN.replace('"attributes"', '"material": 4, "attributes"'),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_alike(path, spelling):
    model = measure(path, SPELLINGS[spelling])
    assert (labels(model), boxes(model)) == ([("Tête", None, 1)], [TRIANGLE_BOX])


def test_half_a_surrogate_pair_becomes_text_that_can_be_written(path):
    assert measure(path, gltf_triangle(name="a\ud800🚀").text()).geometries[0].node == "a?🚀"


def test_nodes_come_depth_first_in_file_order_with_their_own_names(path):
    gltf = Gltf()
    gltf.tree["materials"] = [{"name": "Red"}, {}]
    mesh = gltf.mesh(gltf.primitive(material=1), gltf.primitive(material=0))
    last, first = gltf.node(name="Same", mesh=gltf.mesh()), gltf.node(mesh=1, children=[3])
    gltf.node(name="Same", mesh=mesh, children=[first, last])
    gltf.node(name="Leaf", mesh=1)
    assert labels(measure(path, gltf.text())) == [
        ("Same", "", 1),
        ("Same", "Red", 1),
        ("Same/", None, 1),
        ("Same//Leaf", None, 1),
        ("Same/Same", None, 1),
    ]


@pytest.mark.parametrize(
    ("scenes", "nodes"),
    [
        ({"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}]}, ["B"]),
        ({"scenes": [{"nodes": [0]}, {"nodes": [1]}]}, ["A"]),
        ({"scenes": [{}]}, []),
        ({"scenes": None}, ["A", "B"]),
    ],
)
def test_only_the_default_scene_counts(path, scenes, nodes):
    gltf = gltf_triangle(name="A")
    gltf.node(name="B", mesh=0)
    gltf.tree |= scenes
    assert [geometry.node for geometry in measure(path, gltf.text()).geometries] == nodes


def test_random_chains_of_transforms_agree_with_trimesh(path):
    random = np.random.default_rng(4)
    gltf = Gltf()
    mesh, absolute, expected = gltf.mesh(), np.eye(4), []
    for index in range(12):
        offset, scale = random.normal(size=3), random.uniform(0.5, 1.5, 3) * random.choice([-1, 1], 3)
        w, x, y, z = quaternion = trimesh.transformations.random_quaternion(random.random(3))
        local = trimesh.transformations.quaternion_matrix(quaternion) @ np.diag([*scale, 1])
        local[:3, 3] = offset
        parts = {"translation": list(offset), "rotation": [x, y, z, w], "scale": list(scale)}
        fields = {"matrix": local.T.ravel().tolist()} if index % 3 == 0 else parts
        gltf.node(mesh=mesh, children=[index + 1] if index < 11 else [], **fields)
        absolute = absolute @ local
        placed = trimesh.transform_points(TRIANGLE, absolute)
        expected.append([*placed.min(axis=0), *placed.max(axis=0)])
    np.testing.assert_allclose(boxes(measure(path, gltf.text())), expected, rtol=1e-6)


def test_an_identity_matrix_does_not_hide_a_translation(path):
    gltf = gltf_triangle(matrix=np.eye(4).ravel().tolist(), translation=[5, 0, 0])
    assert boxes(measure(path, gltf.text())) == [(5, 0, 0, 6, 2, 3)]


@pytest.mark.parametrize(("mode", "triangles"), [(0, 0), (1, 0), (2, 0), (3, 0), (4, 1), (5, 3), (6, 3)])
@pytest.mark.parametrize("indices", [None, [0, 1, 2, 3, 4]])
def test_each_mode(path, mode, triangles, indices):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(gltf.primitive([*TRIANGLE, [-1, 0, 0], [0, -1, 0]], indices, mode=mode)))
    model = measure(path, gltf.text())
    assert (model.triangles, boxes(model)) == (
        triangles,
        {0: [], 1: [TRIANGLE_BOX], 3: [(-1, -1, 0, 1, 2, 3)]}[triangles],
    )


def test_primitives_that_share_vertices_count_only_those_they_use(path):
    gltf = Gltf()
    shared = gltf.accessor([[9, 9, 9], *TRIANGLE, [-1, 0, 0]])
    gltf.node(mesh=gltf.mesh(gltf.primitive(shared, [1, 2, 3]), gltf.primitive(shared, [1, 2, 4])))
    assert boxes(measure(path, gltf.text())) == [TRIANGLE_BOX, (-1, 0, 0, 1, 0, 0)]


def test_interleaved_vertices(path):
    gltf = Gltf()
    view = gltf.view(np.c_[[9] * 3, TRIANGLE, [9] * 3].astype("f4").tobytes()[:-4], byteStride=20)
    gltf.node(mesh=gltf.mesh(gltf.primitive(gltf.accessor(TRIANGLE, bufferView=view, byteOffset=4))))
    assert boxes(measure(path, gltf.text())) == [TRIANGLE_BOX]


@pytest.mark.parametrize(
    ("dtype", "normalized", "low", "high"),
    [("i1", True, -1, 1), ("u1", True, 0, 1), ("i2", True, -1, 1), ("u2", True, 0, 1), ("i2", False, -32768, 32767)],
)
def test_quantised_positions(path, dtype, normalized, low, high):
    gltf = Gltf()
    corners = [[np.iinfo(dtype).min] * 3, [np.iinfo(dtype).max] * 3, [0] * 3]
    gltf.node(mesh=gltf.mesh(gltf.primitive(gltf.accessor(corners, dtype, normalized=normalized))))
    assert boxes(measure(path, gltf.text())) == [(low,) * 3 + (high,) * 3]


@pytest.mark.parametrize(("base", "box"), [({}, (0, 0, 0, 7, 2, 3)), ({"bufferView": None}, (0, 0, 0, 7, 0, 0))])
def test_sparse_values_replace_stored_ones_or_zeros(path, base, box):
    gltf = Gltf()
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(b"\x01"), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.array([9, 7, 0, 0], "f4").tobytes()), "byteOffset": 4},
    }
    gltf.node(mesh=gltf.mesh(gltf.primitive(gltf.accessor(TRIANGLE, sparse=sparse, **base))))
    assert boxes(measure(path, gltf.text())) == [box]


@pytest.mark.parametrize("uri", ["data/r%C3%A9%20%231.bin", "./data/ré #1.bin", "data\\ré #1.bin"])
def test_a_buffer_beside_the_file_is_opened_and_no_other(path, tmp_path, uri):
    gltf = gltf_triangle()
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "ré #1.bin").write_bytes(gltf.data)
    gltf.tree |= {"buffers": [{"uri": uri}, {"uri": "animation.bin"}], "images": [{"uri": "missing.png"}]}
    assert boxes(measure(path, gltf.text())) == [TRIANGLE_BOX]


def test_a_url_or_an_absolute_path_is_never_opened(path, tmp_path):
    gltf = gltf_triangle()
    buffer = tmp_path / "model.bin"
    buffer.write_bytes(gltf.data)
    for uri in (buffer.as_uri(), str(buffer), str(buffer).replace("/", "%2F"), "C:\\art\\model.bin"):
        message = refusal(path, gltf.text(uri))
        assert message.startswith("missing-reference")
        assert "is a URL or an absolute path" in message


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_never_opened(path, tmp_path):
    os.mkfifo(tmp_path / "pipe.bin")
    assert "not a regular file" in refusal(path, gltf_triangle().text("pipe.bin"))


def test_a_missing_or_short_buffer_is_named(path, tmp_path):
    gltf = gltf_triangle()
    assert refusal(path, gltf.text("a.bin")).startswith("missing-reference: cannot open 'a.bin'")
    assert refusal(path, json.dumps(gltf.document())).startswith("missing-reference: buffer 0 has no data")
    (tmp_path / "a.bin").write_bytes(gltf.data[:-1])
    assert refusal(path, gltf.text("a.bin")).startswith("unreadable: buffer 0 is cut short")


@pytest.mark.fuzz
@pytest.mark.parametrize("whole", [CLEAN, gltf_triangle().glb()], ids=["gltf", "glb"])
def test_a_file_cut_anywhere_is_refused(path, whole):
    for size in range(1, len(whole), 3):
        assert "cut short" in refusal(path, whole[:size])


@pytest.mark.parametrize(
    ("extension", "is_read"),
    [
        ("EXT_instance_features", True),
        ("CESIUM_primitive_outline", True),
        ("KHR_physics_rigid_bodies", True),
        ("KHR_node_visibility", True),
        ("MOZ_lightmap", True),
        ("ACME_blendshapes", False),
        ("ACME_lightweight_mesh", False),
        ("KHR_accessor_float64", False),
    ],
)
def test_an_extensions_subject_is_a_whole_word(tmp_path, extension, is_read):
    gltf = gltf_triangle()
    gltf.tree["extensionsRequired"] = [extension]
    if is_read:
        assert boxes(measure(tmp_path / "a.gltf", gltf.text())) == [TRIANGLE_BOX]
    else:
        assert "requires the extension" in refusal(tmp_path / "a.gltf", gltf.text())


def test_only_a_required_extension_that_may_move_vertices_is_refused(path):
    gltf = gltf_triangle()
    gltf.tree["extensionsUsed"] = ["ACME_displacement"]
    gltf.tree["extensionsRequired"] = ["KHR_texture_basisu", "ACME_materials_fur", "KHR_lights_punctual"]
    assert boxes(measure(path, gltf.text())) == [TRIANGLE_BOX]
    gltf.tree["extensionsRequired"].append("ACME_displacement")
    assert "requires the extension 'ACME_displacement'" in refusal(path, gltf.text())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"asset": {"version": "1.0"}}, "it is glTF 1.0, and only 2.0 is read"),
        ({"asset": {"version": "2.1", "minVersion": "2.1"}}, "it is glTF 2.1"),
        ({"asset": None}, "not glTF"),
        ({"scene": 3}, "there is no scene 3"),
        ({"scenes": [{"nodes": [8]}]}, "there is no node 8"),
        ({"nodes": [{"children": [8]}]}, "there is no node 8"),
        ({"nodes": [{"mesh": 2}]}, "there is no mesh 2"),
        ({"nodes": [{"mesh": -1}]}, "$.nodes[0].mesh"),
        ({"nodes": [{"children": [1]}, {"name": "Hip", "children": [2]}, {"children": [1]}]}, "'Hip' is its own"),
        ({"nodes": [{"children": [1]}, {"children": [0]}], "scenes": None}, "cycle"),
        ({"accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}]}, "does not fit"),
        ({"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}]}, "not the VEC3"),
    ],
)
def test_damage_is_named(path, change, cause):
    gltf = gltf_triangle()
    gltf.tree |= change
    message = refusal(path, gltf.text())
    assert message.startswith("unreadable: ")
    assert cause in message


def test_an_index_past_the_vertices_is_refused(path):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(gltf.primitive(TRIANGLE, [0, 1, 3])))
    assert "index is out of range: the mesh has 3 vertices" in refusal(path, gltf.text())
