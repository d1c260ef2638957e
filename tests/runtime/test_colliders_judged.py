"""Seeded random colliders under random matrices, judged by Rapier, by trimesh and by support functions in numpy."""

import json
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from assetproc.sidecar.models import BoxCollider, CapsuleCollider, HullCollider, MeshCollider, SphereCollider
from tests.conftest import needs, npm_package
from tests.runtime.runtimes import Python
from tests.runtime.samples import colliding
from tests.runtime.worlds import moved, random_world

KINDS = ["box", "sphere", "capsule", "hull", "mesh"]
CASES = 150


def numbers(dice, low, high, size):
    """32-bit, so that C# is given the very same."""
    return dice.uniform(low, high, size).astype(np.float32).tolist()


def random_collider(dice, kind):
    center, end = numbers(dice, -1, 1, (2, 3))
    [radius] = numbers(dice, 0.2, 1, 1)
    if kind == "box":
        rotation = Rotation.from_quat(dice.normal(size=4)).as_quat().astype(np.float32).tolist()
        return BoxCollider(None, center=center, half_extents=numbers(dice, 0.1, 1, 3), rotation=rotation)
    if kind == "sphere":
        return SphereCollider(None, center=center, radius=radius)
    if kind == "capsule":
        return CapsuleCollider(None, a=center, b=end, radius=radius)
    if kind == "hull":
        hull = trimesh.convex.convex_hull(numbers(dice, -1.2, 1.2, (12, 3)))
        return HullCollider(None, vertices=hull.vertices.tolist(), triangles=hull.faces.tolist())
    corners = np.float32(dice.uniform(-1.5, 1.5, (12, 1, 3)) + dice.uniform(-0.7, 0.7, (12, 3, 3)))
    triangles = np.arange(36).reshape(-1, 3).tolist()
    return MeshCollider(None, vertices=corners.reshape(-1, 3).tolist(), triangles=triangles)


def random_model(dice, kinds):
    """A model and its matrix. No engine has a stretched sphere, so round colliders are scaled evenly."""
    even = bool({"sphere", "capsule"} & set(kinds))
    return colliding(*(random_collider(dice, kind) for kind in kinds)), random_world(dice, 1.5, even)


def core(collider):
    """The points whose hull, grown by the radius if there is one, is the collider."""
    if collider.type == "box":
        corners = trimesh.creation.box(2 * np.array(collider.half_extents)).vertices
        return Rotation.from_quat(collider.rotation).apply(np.array(corners)) + collider.center
    if collider.type in ("hull", "mesh"):
        return np.array(collider.vertices)
    return np.array([collider.center] * 2 if collider.type == "sphere" else [collider.a, collider.b])


def rapier_capsule(a, b, radius):
    axis = np.subtract(b, a)
    rotation = Rotation.align_vectors(axis, [0, 1, 0])[0] if axis.any() else Rotation.identity()
    at = {"center": (a + axis / 2).tolist(), "rotation": rotation.as_quat().tolist()}
    return {"type": "capsule", "half_height": np.linalg.norm(axis) / 2, "radius": radius, **at}


def rapier_shapes(model, matrix):
    def shape(collider):
        points = moved(core(collider), matrix)
        if collider.type in ("sphere", "capsule"):
            return rapier_capsule(*points, collider.radius * np.linalg.norm(matrix[:3]))
        if collider.type == "mesh":
            return {"type": "mesh", "vertices": points.tolist(), "triangles": collider.triangles}
        return {"type": "hull", "vertices": points.tolist()}

    return [shape(collider) for collider in model.colliders]


def ask_rapier(questions):
    node = needs("node")
    npm_package("@dimforge/rapier3d-compat")
    script = Path(__file__).with_name("rapier.mjs")
    done = subprocess.run([node, script], input=json.dumps(questions), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def random_ray(dice):
    origin = np.array(numbers(dice, -4, 4, 3))
    return origin.tolist(), np.float32(dice.uniform(-1.5, 1.5, 3) - origin).tolist()


def random_capsule(dice):
    a, b = numbers(dice, -2.5, 2.5, (2, 3))
    return a, b if dice.random() < 0.7 else a, *numbers(dice, 0.1, 1, 1)


@cache
def rays():
    dice = np.random.default_rng(1)
    cases = [(*random_model(dice, dice.choice(KINDS, 3)), *random_ray(dice)) for _ in range(CASES)]
    questions = [("raycast", rapier_shapes(m, w), o, (d / np.linalg.norm(d)).tolist()) for m, w, o, d in cases]
    return list(zip(cases, ask_rapier(questions), strict=True))


@pytest.mark.engine
def test_rays_agree_with_rapier(runtime):
    kinds = set()
    for case, each in rays():
        hit, found = runtime.raycast(*case), [(hit[0], index, hit[1:]) for index, hit in enumerate(each) if hit]
        assert bool(hit) == bool(found)
        if hit:
            distance, index, normal = min(found)
            kinds.add(case[0].colliders[index].type if distance else "inside")
            assert (hit["distance"], hit["collider"]) == (pytest.approx(distance, abs=2e-3), index)
            assert distance == 0 or hit["normal"] == pytest.approx(normal, abs=0.02)
    assert kinds == {*KINDS, "inside"}


@cache
def capsules():
    dice = np.random.default_rng(2)
    cases = [(*random_model(dice, [KINDS[index % 5]]), *random_capsule(dice)) for index in range(CASES)]
    questions = [("distance", rapier_shapes(m, w), [rapier_capsule(*capsule)]) for m, w, *capsule in cases]
    return list(zip(cases, ask_rapier(questions), strict=True))


@pytest.mark.engine
def test_pushes_agree_with_rapier_and_leave_the_capsule_clear(runtime):
    assert CASES / 4 < sum(distance < 0 for _, distance in capsules()) < CASES * 3 / 4
    for (model, matrix, a, b, radius), distance in capsules():
        push = runtime.collide_capsule(model, matrix, a, b, radius)
        assert bool(push) == (distance < 0)
        is_mesh = model.colliders[0].type == "mesh"
        if push and is_mesh and -distance > radius:  # a pierced triangle is left by its face, though an edge be nearer
            assert np.linalg.norm(push) > -distance - 2e-3
        elif push:
            assert np.linalg.norm(push) == pytest.approx(-distance, abs=2e-3)
        if push and not is_mesh:
            assert runtime.collide_capsule(model, matrix, *np.add([a, b], push).tolist(), radius) is None


@cache
def pairs():
    dice = np.random.default_rng(3)
    cases = [(*random_model(dice, [KINDS[i % 5]]), *random_model(dice, [KINDS[i // 5 % 5]])) for i in range(CASES)]
    questions = [("distance", rapier_shapes(*case[:2]), rapier_shapes(*case[2:])) for case in cases]
    return list(zip(cases, ask_rapier(questions), strict=True))


@pytest.mark.engine
def test_meetings_agree_with_rapier(runtime):
    expected = [distance <= 0 for _, distance in pairs()]
    assert CASES / 4 < sum(expected) < CASES * 3 / 4
    assert [runtime.collide_colliders(*case) for case, _ in pairs()] == expected


@cache
def rays_at_a_rough_ball():
    """Each with trimesh's crossings of all 320 triangles, none passed over by a tree."""
    dice, mesh = np.random.default_rng(4), trimesh.creation.icosphere(2)
    vertices = np.float32(mesh.vertices * dice.uniform(1, 2, (len(mesh.vertices), 1))).tolist()
    model, found = colliding(MeshCollider(None, vertices=vertices, triangles=mesh.faces.tolist())), []
    for _ in range(60):
        matrix, (origin, direction) = random_world(dice, 1.5), random_ray(dice)
        triangles = moved(vertices, matrix)[mesh.faces]
        normals, _ = trimesh.triangles.normals(triangles)
        line = np.tile([origin, direction / np.linalg.norm(direction)], (len(triangles), 1, 1)).swapaxes(0, 1)
        points, crossed, distances = trimesh.intersections.planes_lines(triangles[:, 0], normals, *line, True)
        within = (trimesh.triangles.points_to_barycentric(triangles[crossed], points) >= 0).all(axis=1) & (
            distances > 0
        )
        hits = zip(distances[within], points[within], normals[crossed][within], strict=True)
        found.append(((model, matrix, origin, direction), min(hits, key=lambda hit: hit[0], default=None)))
    return found


def test_rays_at_a_mesh_agree_with_trimesh(runtime):
    assert 30 < sum(expected is not None for _, expected in rays_at_a_rough_ball()) < 60
    for case, expected in rays_at_a_rough_ball():
        hit = runtime.raycast(*case)
        assert bool(hit) == bool(expected)
        if hit:
            distance, point, normal = expected
            facing = normal * -np.sign(normal @ case[3])
            assert [hit["distance"], *hit["point"], *hit["normal"]] == pytest.approx(
                [distance, *point, *facing], abs=1e-5
            )


DIRECTIONS = np.array(trimesh.creation.icosphere(5).vertices)


def reach(collider, matrix, directions):
    """How far the placed collider goes along each direction."""
    stretch = np.linalg.norm(directions @ np.reshape(matrix, (4, 4))[:3, :3].T, axis=1)
    return (directions @ moved(core(collider), matrix).T).max(axis=1) + collider.radius * stretch


@cache
def stretched():
    dice = np.random.default_rng(5)
    return [
        (random_collider(dice, kind), random_world(dice, 1), dice.uniform(-0.57, 0.57, 3), random_capsule(dice))
        for kind in ["sphere", "capsule"] * 30
    ]


def test_a_ray_meets_a_stretched_sphere_or_capsule_on_its_tangent_plane(runtime):
    for collider, matrix, offset, _ in stretched():
        inside = moved(core(collider)[0] + offset * collider.radius, matrix)
        hit = runtime.raycast(colliding(collider), matrix, (9, 8, 7), (inside - (9, 8, 7)).tolist())
        point, normal = np.array([hit["point"], hit["normal"]])
        assert hit["distance"] < np.linalg.norm(inside - (9, 8, 7))
        assert (DIRECTIONS @ point <= reach(collider, matrix, DIRECTIONS) + 1e-5).all()
        assert reach(collider, matrix, normal[None]) == pytest.approx(normal @ point, abs=1e-5)


def overlaps(collider, matrix, a, b, radius, directions):
    """How far the capsule must go in each direction for a plane across it to part the two."""
    return reach(collider, matrix, directions) - (directions @ np.transpose([a, b])).min(axis=1) + radius


def test_a_capsule_leaves_a_stretched_sphere_or_capsule_by_the_shortest_way(runtime):
    pushes = 0
    for collider, matrix, _, capsule in stretched():
        push = runtime.collide_capsule(colliding(collider), matrix, *capsule)
        least, depth = overlaps(collider, matrix, *capsule, DIRECTIONS).min(), np.linalg.norm(push or 0)
        assert least - 0.05 < depth <= max(least, 0) * 1.01
        if push:
            pushes += 1
            assert overlaps(collider, matrix, *capsule, np.array([push]) / depth) == pytest.approx(depth, abs=1e-5)
    assert pushes >= 15


def test_csharp_pushes_as_python_does(csharp):
    cases = [case for case, _ in capsules()] + [(colliding(c), w, *capsule) for c, w, _, capsule in stretched()]
    for case in cases:
        push = Python().collide_capsule(*case)
        assert csharp.collide_capsule(*case) == (push and pytest.approx(push, abs=1e-5))
