"""Draco and meshopt. Their decoders are native, so these build in a worker."""

import sys

import DracoPy
import meshopt
import numpy as np
import pytest

from tests.kinds.model.files import TRIANGLE, TRIANGLE_BOX, Gltf
from tests.kinds.model.measuring import boxes, built, measure, refusal


def draco(damage=False, fallback=False):
    """The triangle, skinned to a joint at x = 5."""
    generic = {7: np.zeros((3, 4), "u1"), 8: np.array([[255, 0, 0, 0]] * 3, "u1")}
    points, faces = np.array(TRIANGLE, "f4"), np.array([[0, 1, 2]])
    data = DracoPy.encode(points, faces, quantization_bits=2, generic_attributes=generic)
    position = next(each["unique_id"] for each in DracoPy.decode(data).attributes if each["attribute_type"] == 0)
    gltf = Gltf()
    stored = {} if fallback else {"bufferView": None}
    attributes = {
        "JOINTS_0": gltf.accessor(generic[7], "u1", **stored),
        "WEIGHTS_0": gltf.accessor(generic[8], "u1", normalized=True, **stored),
    }
    ids = {"POSITION": position, "JOINTS_0": 7, "WEIGHTS_0": 8}
    packed = {"KHR_draco_mesh_compression": {"bufferView": gltf.view(data[:20] if damage else data), "attributes": ids}}
    primitive = gltf.primitive(gltf.accessor(TRIANGLE, **stored), attributes=attributes, extensions=packed)
    gltf.node(mesh=gltf.mesh(primitive), skin=gltf.add("skins", joints=[gltf.node(translation=[5, 0, 0])]))
    gltf.tree["extensionsRequired"] = [] if fallback else list(packed)
    return gltf.glb()


def meshopt_packed(extension="EXT_meshopt_compression", version=0, damage=False):
    gltf = Gltf()

    def packed_view(data, **fields):
        index = gltf.view(data[:3] if damage else data)
        packed = gltf.tree["bufferViews"][index] | {"count": 3, **fields}
        return gltf.add("bufferViews", buffer=1, byteLength=3 * fields["byteStride"], extensions={extension: packed})

    filtered = meshopt.encode_filter_exp(np.array(TRIANGLE, "f4"), 15)
    vertices = meshopt.encode_gltf_buffer(filtered, "ATTRIBUTES", version)
    view = packed_view(vertices, byteStride=12, mode="ATTRIBUTES", filter="EXPONENTIAL")
    primitive = gltf.primitive(gltf.accessor(np.zeros((3, 3)), bufferView=view))
    view = packed_view(
        meshopt.encode_gltf_buffer(np.arange(3, dtype="u4"), "TRIANGLES"), byteStride=2, mode="TRIANGLES"
    )
    gltf.node(mesh=gltf.mesh(primitive | {"indices": gltf.accessor([0, 0, 0], "u2", bufferView=view)}))
    gltf.tree |= {"extensionsRequired": [extension], "buffers": [{}, {"extensions": {extension: {"fallback": True}}}]}
    return gltf.glb()


def test_compressed_meshes_are_decoded(tmp_path):
    files = {"draco.glb": draco(), "ext.glb": meshopt_packed(), "khr.glb": meshopt_packed("KHR_meshopt_compression", 1)}
    assert {name: boxes(model) for name, model in built(tmp_path, files).items()} == {
        "draco.glb": [(5, 0, 0, 6, 2, 3)],
        "ext.glb": [TRIANGLE_BOX],
        "khr.glb": [TRIANGLE_BOX],
    }


def test_draco_positions_may_be_normalised_integers(tmp_path):
    def quantised(dtype):
        corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 1]])
        stored = (corners * np.iinfo(dtype).max).astype(dtype)
        data = DracoPy.encode(corners.astype("f4"), np.array([[0, 1, 2]]), generic_attributes={7: stored})
        gltf = Gltf()
        packed = {"KHR_draco_mesh_compression": {"bufferView": gltf.view(data), "attributes": {"POSITION": 7}}}
        positions = gltf.accessor(stored, dtype, normalized=True, bufferView=None)
        gltf.node(mesh=gltf.mesh(gltf.primitive(positions, extensions=packed)))
        return gltf.glb()

    models = built(tmp_path, {f"{dtype}.glb": quantised(dtype) for dtype in ("u1", "u2")})
    assert [boxes(model) for model in models.values()] == [[(0, 0, 0, 1, 1, 1)]] * 2


def test_damaged_streams_are_refused(tmp_path):
    results = built(tmp_path, {"draco.glb": draco(damage=True), "meshopt.glb": meshopt_packed(damage=True)})
    assert results["draco.glb"].startswith("unreadable: its Draco data cannot be decoded")
    assert results["meshopt.glb"].startswith("unreadable: its meshopt data cannot be decoded")


@pytest.mark.parametrize(("library", "make"), [("DracoPy", draco), ("meshopt", meshopt_packed)])
def test_a_missing_library_names_the_extra(tmp_path, monkeypatch, library, make):
    monkeypatch.setitem(sys.modules, library, None)
    message = refusal(tmp_path / "a.glb", make())
    assert message.startswith("missing-reader: ")
    assert "'compressed' extra" in message


def test_arm_windows_is_not_sent_to_an_extra_that_gives_it_nothing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "meshopt", None)
    monkeypatch.setattr("platform.machine", lambda: "ARM64")
    assert "Arm Windows has no library for meshopt" in refusal(tmp_path / "a.glb", meshopt_packed())


def test_an_uncompressed_fallback_needs_no_library(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "DracoPy", None)
    assert boxes(measure(tmp_path / "a.glb", draco(fallback=True))) == [(5, 0, 0, 6, 2, 3)]
