"""The colliders of an artist's hints, against those that the real Godot 4 imports."""

import numpy as np
import pytest

from tests.geometry.volumes import solids
from tests.godot4 import PROJECT, import_project, run_script
from tests.kinds.model.colliders.building import glb, measured, mesh_in
from tests.kinds.model.files import Gltf

pytestmark = pytest.mark.engine

KINDS = {"Concave": "mesh", "Convex": "hull", "Box": "box", "Sphere": "sphere", "Capsule": "capsule"}


def imported_shapes(game, path):
    """Return each shape that Godot makes as (kind, whether it is a sensor, its box's lowest and highest corner)."""
    game.write("project.godot", PROJECT)
    import_project()
    found = run_script(f"""
var scene = load("res://{path}").instantiate()
root.add_child(scene)
var found = []
for node in scene.find_children("*", "CollisionShape3D", true, false):
    var box = node.global_transform * node.shape.get_debug_mesh().get_aabb()
    var corners = [box.position.x, box.position.y, box.position.z, box.end.x, box.end.y, box.end.z]
    found.append([node.shape.get_class(), node.get_parent() is Area3D, corners])
return found
""")
    return sorted(
        (KINDS[name.removesuffix("Shape3D").removesuffix("Polygon")], area, rounded(box)) for name, area, box in found
    )


def rounded(numbers):
    return np.round(numbers, 2).ravel().tolist()


def our_shapes(model):
    found = []
    for each in model.colliders:
        if each.type in ("hull", "mesh"):
            points, reach = each.vertices, 0
        else:
            points = [each.a, each.b] if each.type == "capsule" else [each.center]
            reach = each.half_extents if each.type == "box" else each.radius
        box = np.min(points, axis=0) - reach, np.max(points, axis=0) + reach
        found.append((each.type, bool(each.physics and each.physics.sensor), rounded(box)))
    return sorted(found)


def test_suffixes_give_the_colliders_that_godot_imports(game):
    file = Gltf()

    def node(name, mesh=None, mesh_name="Mesh", **fields):
        mesh = mesh_in(file, solids.box(), name=mesh_name) if mesh is None else mesh
        return file.node(name=name, mesh=mesh, translation=[3 * len(file.tree["nodes"]), 0, 0], **fields)

    for name in "A-col", "B_COL.001", "C$col d", "D-colonly", "E-convcol", "F-convcolonly 2", "G-rigid", "H-col-old":
        node(name)
    for name in "Plain", "Protocol", "I-navmesh", "J-noimp", "K-occ":
        node(name)
    for mesh_name in "Data-col", "Data-convcol.001", "Data-colonly":
        node(f"Has {len(file.tree['nodes'])}", mesh_name=mesh_name)
    for first in "L-col", "M-convcolonly", "N-rigid":
        shared = mesh_in(file, solids.box())
        for name in "Before", first, "After", "Other-convcol", "Front-occ":
            node(name.replace("-", f"{shared}-") if "-" in name else f"{name}{shared}", shared)
    file.node(name="Empty-occonly", children=[node("O-col")])
    file.node(name="Empty-noimp", children=[node("P-col")])
    file.tree["nodes"][node("Q-occonly", children=[node("R-col")])]["translation"] = [0, 0, 9]
    ours = our_shapes(measured(game, file.glb())[0])
    assert ours == imported_shapes(game, "model.glb") and len(ours) == 18


def test_omis_shapes_are_those_that_godot_imports(game):
    file = Gltf()
    mesh = mesh_in(file, solids.ell())
    sizes = {"box": {"size": [1, 2, 3]}, "sphere": {"radius": 2}, "capsule": {"radius": 0.5, "height": 3}}
    sizes |= {"convex": {"mesh": mesh}, "trimesh": {"mesh": mesh}}
    file.tree["extensionsUsed"] = ["OMI_physics_body", "OMI_physics_shape"]
    file.tree["extensions"] = {"OMI_physics_shape": {"shapes": [{"type": key, key: sizes[key]} for key in sizes]}}
    for n in range(5):
        body = {"trigger" if n == 1 else "collider": {"shape": n}}
        file.node(name=f"Shape{n}", translation=[9 * n, 1, 0], extensions={"OMI_physics_body": body})
    ours = our_shapes(measured(game, file.glb())[0])
    assert ours == imported_shapes(game, "model.glb") and len(ours) == 5


def test_godot_imports_an_exported_sensor_as_an_area(game):
    game.write("art/a.glb", glb(("Floor", solids.box()), ("Goal", solids.box((3, 0, 0), (4, 1, 1)))))
    game.write("art/assetproc.toml", '[[rule]]\nmatch = "*"\nnodes = "Goal"\nmodel.sensor = true')
    game.run("export", "gltf", "art", "--out", "out", "--collider", "static", "--strict")
    expected = [("hull", False, [-1, -1, -1, 1, 1, 1]), ("hull", True, [3, 0, 0, 4, 1, 1])]
    assert imported_shapes(game, "out/a.glb.collision.glb") == expected
