"""Colliders that OMI_physics_body and KHR_physics_rigid_bodies state."""

import numpy as np
import pytest

from assetproc.sidecar.base import Physics
from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import kinds, measured, mesh_in
from tests.kinds.model.files import Gltf

BOTH = pytest.mark.parametrize("maker", ["OMI", "KHR"])


def tree(maker, kind, dimensions, role="collider", keys=(), **node):
    """A tree of 4 by 6 by 4, with a child node one unit up that has a shape."""
    file, shapes = Gltf(), {"shapes": [{"type": kind, kind: dimensions}]}
    materials = {"physicsMaterials": [{"staticFriction": 0.9, "dynamicFriction": 0.5, "restitution": 0.25}]}
    if maker == "OMI":
        body = {"OMI_physics_body": {role: {"shape": 0, **dict(keys)}}}
        file.tree["extensions"] = {"OMI_physics_shape": shapes, "OMI_physics_body": materials}
    else:
        body = {"KHR_physics_rigid_bodies": {role: {"geometry": {"shape": 0}, **dict(keys)}}}
        file.tree["extensions"] = {"KHR_implicit_shapes": shapes, "KHR_physics_rigid_bodies": materials}
    trunk = file.node(name="Trunk", translation=[0, 1, 0], extensions=body, **node)
    file.node(name="Tree", mesh=mesh_in(file, solids.box((-2, 0, -2), (2, 6, 2))), children=[trunk])
    return file


def extent(collider):
    return np.array([np.min(collider.vertices, axis=0), np.max(collider.vertices, axis=0)])


@BOTH
def test_a_tree_collides_only_with_its_trunk(game, maker):
    game.write("tree.glb", tree(maker, "box", {"size": [0.5, 2, 0.5]}).glb())
    game.run("build", ".", "--collider", "static", "--strict")
    box = {"type": "box", "center": [0, 1, 0], "half_extents": [0.25, 1, 0.25], "rotation": [0, 0, 0, 1]}
    assert game.sidecar("tree.glb")["colliders"] == [box | {"node": "Trunk", "authored": True}]
    assert game.sidecar("tree.glb")["box"]["max"] == [2, 6, 2]
    game.run("check", ".", "--no-sidecars", "--strict", "--set", "check.require_collider=true")
    game.run("build", ".", "--collider", "static", "--set", "model.authored=false")
    assert [each["half_extents"] for each in game.sidecar("tree.glb")["colliders"]] == [[2, 3, 2]]


@pytest.mark.parametrize(
    ("maker", "dimensions", "length", "radius"),
    [
        ("KHR", {"height": 2, "radiusTop": 0.5, "radiusBottom": 0.5}, 2, 0.5),
        ("OMI", {"height": 2, "radiusTop": 0.5, "radiusBottom": 0.5}, 2, 0.5),
        ("OMI", {"height": 2, "radius": 0.25}, 1.5, 0.25),  # as Godot writes it, with the caps in the height
        ("KHR", {}, 0.5, 0.25),
        ("OMI", {}, 1, 0.5),
    ],
)
def test_a_capsule_follows_its_node_and_the_models_scale(game, maker, dimensions, length, radius):
    file = tree(maker, "capsule", dimensions, rotation=[0, 0, 0.5**0.5, 0.5**0.5])
    [capsule] = measured(game, file.glb(), scale=2)[0].colliders
    assert [*capsule.a, *capsule.b, capsule.radius] == pytest.approx([length, 2, 0, -length, 2, 0, 2 * radius])


@BOTH
@pytest.mark.parametrize(
    ("kind", "dimensions", "scale", "low", "high"),
    [
        ("cylinder", {"height": 2, "radiusTop": 0, "radiusBottom": 1}, [1, 1, 1], (-1, 0, -1), (1, 2, 1)),
        ("capsule", {"height": 2, "radiusTop": 0.5, "radiusBottom": 1}, [1, 1, 1], (-1, -1, -1), (1, 2.5, 1)),
        ("sphere", {"radius": 1}, [2, -1, 1], (-2, 0, -1), (2, 2, 1)),
    ],
)
def test_a_shape_that_has_no_primitive_becomes_a_hull(game, maker, kind, dimensions, scale, low, high):
    model, warnings = measured(game, tree(maker, kind, dimensions, scale=scale).glb())
    assert (kinds(model), warnings) == (["hull"], [])
    assert extent(model.colliders[0]) == pytest.approx(np.array([low, high]), abs=0.01)


@BOTH
def test_triggers_and_materials_become_physics_keys_that_the_settings_override(game, maker):
    [sphere] = measured(game, tree(maker, "sphere", {"radius": 5}, "trigger").glb())[0].colliders
    assert (sphere.center, sphere.radius, sphere.physics) == ((0, 1, 0), 5, Physics(sensor=True))
    data = tree(maker, "box", {}, keys={"physicsMaterial": 0}).glb()
    assert measured(game, data)[0].colliders[0].physics == Physics(friction=0.5, restitution=0.25)
    assert measured(game, data, friction=2)[0].colliders[0].physics == Physics(friction=2, restitution=0.25)


@pytest.mark.parametrize(("is_convex", "expected"), [(True, "hull"), (False, "mesh")])
@pytest.mark.parametrize("source", ["OMI", "mesh", "node"])
def test_a_shape_may_be_a_mesh_that_is_not_drawn(game, source, is_convex, expected):
    file = tree("OMI" if source == "OMI" else "KHR", "convex" if is_convex else "trimesh", {"mesh": 1})
    hidden = file.node(children=[3])
    file.node(mesh=mesh_in(file, solids.ell()), translation=[0, 0, -0.5])
    file.tree["scenes"] = [{"nodes": [1]}]
    if source != "OMI":
        geometry = {source: hidden if source == "node" else 1, "convexHull": is_convex}
        file.tree["nodes"][0]["extensions"]["KHR_physics_rigid_bodies"]["collider"]["geometry"] = geometry
    model, _ = measured(game, file.glb())
    near = -0.5 if source == "node" else 0
    assert (kinds(model), len(model.geometries)) == ([expected], 1)
    assert extent(model.colliders[0]) == pytest.approx(np.array([(0, 1, near), (3, 4, near + 1)]), abs=1e-4)


@pytest.mark.parametrize("kind", ["box", "sphere", "capsule", "cylinder"])
def test_a_shape_of_no_size_gives_a_tiny_collider(game, kind):
    [collider] = measured(game, tree("OMI", kind, {"size": [0, 0, 0], "radius": 0, "height": 0}).glb())[0].colliders
    size = np.ptp(collider.vertices, axis=0) if kind == "cylinder" else getattr(collider, "radius", None)
    assert 0 < np.min(collider.half_extents if kind == "box" else size) < 1e-4


def test_the_first_version_of_omis_extension(game):
    file = Gltf()
    file.tree["extensions"] = {"OMI_physics_shape": {"shapes": [{"type": "box", "size": [2, 4, 6]}]}}
    shape = file.node(name="Shape", extensions={"OMI_physics_shape": {"shape": 0}})
    file.node(children=[shape], extensions={"OMI_physics_body": {"type": "trigger"}})
    [box] = measured(game, file.glb())[0].colliders
    assert (box.half_extents, box.physics) == ((1, 2, 3), Physics(sensor=True))


@BOTH
@pytest.mark.parametrize(
    ("kind", "dimensions", "keys"),
    [
        ("plane", {}, {}),
        ("convex", {"mesh": 7}, {}),
        ("box", {"size": [1, 2]}, {}),
        ("box", "large", {}),
        ("sphere", {"radius": float("nan")}, {}),
        ("box", {}, {"physicsMaterial": 3}),
    ],
)
def test_a_damaged_shape_is_an_error_only_if_it_is_used(game, maker, kind, dimensions, keys):
    game.write("tree.glb", tree(maker, kind, dimensions, keys=keys).glb())
    assert game.codes("build", ".", "--collider", "static", status=1) == [("tree.glb", "unreadable")]
    assert game.codes("build", ".", "--collider", "hull") == []
