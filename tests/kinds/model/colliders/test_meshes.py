import numpy as np
import pytest
import trimesh

from assetproc.diagnostics import AssetError, Code
from assetproc.files.sources import Sources
from assetproc.kinds.model.colliders.meshes import open_edges
from assetproc.kinds.model.measure import measure_model
from assetproc.kinds.model.scene import read_scene
from assetproc.settings.model import ModelSettings
from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import built, glb, placement
from tests.kinds.model.files import Gltf


def unwelded(solid):
    return solid[0][solid[1]].reshape(-1, 3), np.arange(solid[1].size).reshape(-1, 3)


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("size", [1, 2.0**-40, 2.0**40])
def test_a_mesh_is_welded_and_clean_and_faces_outward(game, mirror, size):
    cube = unwelded(solids.box((0, 0, 0), (1, 1, 1)))
    noisy = cube[0] + 1e-16, cube[1][:4, ::-1]  # as a sine leaves a zero
    line = solids.scattered([[0, 0, 0], [2, 2, 2], [5, 5, 5]])
    model, _ = built(game, "mesh", ("Cube", [cube, noisy, line], placement(np.diag([mirror, 1, 1]) * size)))
    [collider] = model.colliders
    assert (collider.node, len(collider.vertices), len(collider.triangles), model.collider_gap) == ("Cube", 8, 12, 0)
    mesh = trimesh.Trimesh(np.divide(collider.vertices, size), collider.triangles, process=False)
    assert mesh.is_volume and mesh.volume == pytest.approx(1)


def test_too_many_triangles_are_refused(game):
    file, (vertices, triangles) = Gltf(), solids.ball(5)
    ball = file.mesh(file.primitive(vertices, triangles.ravel().tolist()))
    for _ in range(250):
        file.node(mesh=ball)
    with pytest.raises(AssetError, match="more than 5,000,000 triangles to make colliders of") as caught:
        measure_model(Sources(str(game.write("balls.glb", file.glb()))), ModelSettings(collider="mesh"))
    assert caught.value.code == Code.TOO_LARGE


def test_open_edges_are_counted_by_node_across_its_materials(game):
    def opening(*nodes):
        return open_edges(read_scene(Sources(str(game.write("a.glb", glb(*nodes)))), ModelSettings()))

    vertices, triangles = unwelded(solids.box())
    closed = ("Die", [(vertices, triangles[:5]), (vertices, triangles[5:])]), ("L", solids.ell())
    assert opening(*closed, ("Floor-navmesh", solids.flat_ell()), ("Dot", solids.scattered([[0, 0, 0]] * 3))) is None
    assert opening(*closed, ("Rug", solids.flat_ell())).startswith("6 edges of 'Rug' have a face on one side only")
    # A tetrahedron with one edge split on one side only, and the triangle without area that closes it.
    corners = np.array([[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2], [1, 0, 0]])
    assert opening(("T", (corners, [[0, 2, 1], [0, 4, 3], [4, 1, 3], [0, 1, 4], [1, 2, 3], [2, 0, 3]]))) is None
