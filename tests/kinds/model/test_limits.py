"""A hierarchy may be of any depth. A file over a size limit is refused before it uses much memory."""

import json
import os
import struct
import sys
from functools import partial

import pytest

from tests.kinds.model.files import (
    DAE_INSTANCE,
    TRIANGLE,
    X_HEADER,
    Gltf,
    dae,
    fbx,
    fbx_geometry,
    fbx_node,
    gltf_triangle,
    ply,
    x_mesh,
    x_moved,
)
from tests.kinds.model.measuring import boxes, built, refusal


def gltf_chain(depth, all_draw=False):
    gltf = gltf_triangle(name="N", translation=[1, 0, 0])
    for child in range(depth - 1):
        gltf.node(name="N", translation=[1, 0, 0], children=[child], mesh=0 if all_draw else None)
    return gltf.glb()


def test_a_chain_of_5000_nodes_just_works(tmp_path):
    ids = range(2, 5002)
    fbx_nodes = "".join(fbx_node(id, "N", Lcl_Translation=(1, 0, 0)) for id in ids)
    files = {
        "a.glb": gltf_chain(5000),
        "a.dae": dae('<node name="N"><translate>1 0 0</translate>' * 5000 + DAE_INSTANCE + "</node>" * 5000),
        "a.x": X_HEADER
        + f"Frame N {{ {x_moved(1, 0, 0)}" * 5000
        + x_mesh("", [*TRIANGLE[:2], [0, 2, -3]])
        + "}" * 5000,
        "a.fbx": fbx(fbx_geometry(1) + fbx_nodes, [(id - 1, id) for id in ids] + [(ids[-1], 0)]),
    }
    results = {name: (boxes(model), model.geometries[0].path) for name, model in built(tmp_path, files).items()}
    assert results == dict.fromkeys(files, ([(5000, 0, 0, 5001, 2, 3)], ["N"] * 5000))


def gltf_of_zeros(vertices, nodes=1, instances=None):
    """An accessor with no buffer view holds zeros, so a small file can declare any number."""
    gltf = Gltf()
    mesh = gltf.mesh(gltf.primitive(gltf.accessor(TRIANGLE, bufferView=None, count=vertices)))
    attributes = {"SCALE": gltf.accessor(TRIANGLE, bufferView=None, count=instances)} if instances else {}
    for _ in range(nodes):
        gltf.node(mesh=mesh, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    return gltf.glb()


def gltf_of_primitives(primitives, nodes, name=""):
    gltf = Gltf()
    mesh = gltf.mesh(*[gltf.primitive()] * primitives)
    gltf.tree["nodes"] = [{"mesh": mesh, "name": name}] * nodes
    return gltf.glb()


def dae_doubling(levels):
    def level(n):
        return f'<node id="n{n}">' + f'<instance_node url="#n{n - 1}"/>' * 2 + "</node>"

    library = f'<library_nodes><node id="n0"/>{"".join(map(level, range(1, levels)))}</library_nodes>'
    return dae(level(levels), libraries=library)


def dae_of_entities():
    entities = '<!ENTITY e0 "0 0 0 ">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    return dae(asset="&e12;").replace("<COLLADA ", f"<!DOCTYPE COLLADA [{entities}]><COLLADA ")


def test_too_many_vertices_are_refused_from_their_count(tmp_path):
    error = refusal(tmp_path / "a.glb", gltf_of_zeros(200_000_001))
    assert error.startswith("too-large: ") and "more than 200,000,000 vertices" in error


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_each_limit_is_refused_within_4_gib(game):
    import resource

    vertices, nodes = "more than 200,000,000 vertices", "more than 1,000,000 nodes"
    cases = {
        "vertices.glb": (gltf_of_zeros(200_000_001), vertices),
        "copies.glb": (gltf_of_zeros(300_000, nodes=667), vertices),
        "instances.glb": (gltf_of_zeros(3, instances=2**40), vertices),
        "vertices.ply": (ply(TRIANGLE, []).replace(b"vertex 3", b"vertex 200000001"), vertices),
        "nodes.gltf": ('{"asset": {"version": "2.0"}, "nodes": [' + "{}," * 10**6 + "{}]}", nodes),
        "nodes.dae": (dae_doubling(60), nodes),
        "nodes.x": (X_HEADER + "Frame{}" * (10**6 + 1), nodes),
        "nodes.fbx": (fbx("".join(f'Model: {id}, "", "Null" {{\n}}\n' for id in range(1, 10**6 + 2)), []), nodes),
        "geometries.glb": (gltf_of_primitives(501, 1000), "more than 500,000 geometries"),
        "paths.glb": (gltf_chain(9990, all_draw=True), "more than 10,000,000 names"),
        "names.glb": (gltf_of_primitives(1000, 1, name="é" * 25_001), "more than 100,000,000 bytes of names"),
        "unpacked.x": (b"xof 0303bzip0032" + struct.pack("<I", 2**32 - 1), "unpacks to 2 GiB or more"),
        "bytes.obj": (b"", "2 GiB or more"),
    }
    for name, (content, _) in cases.items():
        game.write(name, content)
    os.truncate(game / "bytes.obj", 2**31)
    game.write("entities.dae", dae_of_entities())

    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (2**32, 2**32))
    report = json.loads(game.run("build", ".", "--report", "json", status=1, preexec_fn=cap).stdout)
    found = {os.path.basename(each["path"]): each for each in report["diagnostics"]}
    assert "entities.dae" not in found  # they are never expanded
    assert {name: each["code"] for name, each in found.items()} == dict.fromkeys(cases, "too-large")
    for name, (_, cause) in cases.items():
        assert cause in found[name]["message"]
