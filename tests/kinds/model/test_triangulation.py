import numpy as np
import pytest
import shapely

from assetproc.files.sources import Sources
from assetproc.formats.meshes.triangulation import face_triangles
from assetproc.kinds.model.scene import read_scene
from assetproc.settings.model import ModelSettings
from tests.kinds.model.files import X_HEADER, dae, dae_geometry, dae_primitive, fbx, fbx_geometry, fbx_node, ply, x_mesh
from tests.kinds.model.measuring import built, refusal, write

DOORWAY = [(0, 0), (1, 0), (1, 2), (2, 2), (2, 0), (3, 0), (3, 3), (0, 3)]
SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]
HOLE = [(1, 1), (1, 3), (3, 3), (3, 1)]


def lifted(ring):
    return [[x, y, 0] for x, y in ring]


def words(numbers):
    return " ".join(map(str, numbers))


def signed_areas(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2] / 2


def assert_tiles(triangles, polygon, winding=1):
    areas = signed_areas(triangles) * winding
    assert areas.min() > -1e-9
    assert areas.sum() == pytest.approx(polygon.area)
    covered = shapely.union_all(shapely.polygons(triangles[areas > 1e-9, :, :2]), grid_size=1e-9)
    assert covered.symmetric_difference(polygon).area < 1e-6


def cut(points):
    points = np.array(points, float)
    return face_triangles(points, np.arange(len(points)), np.array([len(points)]))


def read_triangles(path, content):
    (mesh,) = read_scene(Sources(str(write(path, content))), ModelSettings()).meshes
    return mesh.vertices[mesh.triangles]


def obj(vertices, face):
    return "".join(f"v {words(vertex)}\n" for vertex in vertices) + f"f {words(face + 1)}\n"


def dae_face(vertices, tag, inside):
    return dae(geometries=dae_geometry("shape", vertices, dae_primitive(tag, inside)))


WRITERS = {
    "a.obj": obj,
    "faces first.obj": lambda vertices, face: f"f {words(face + 1)}\n{'#' * 300_000}\n" + obj(vertices, face[:0]),
    "text.ply": lambda vertices, face: ply(vertices, [face.tolist()]),
    "binary.ply": lambda vertices, face: ply(vertices, [face.tolist()], "binary_big_endian"),
    "a.x": lambda vertices, face: X_HEADER + x_mesh("", vertices, [face[::-1].tolist()]),
    "polygons.dae": lambda vertices, face: dae_face(vertices, "polygons", f"<p>{words(face)}</p>"),
    "polylist.dae": lambda vertices, face: dae_face(vertices, "polylist", f"<vcount>8</vcount><p>{words(face)}</p>"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_doorway_stays_open_whichever_corner_comes_first(tmp_path, name):
    for first in range(8):
        triangles = read_triangles(tmp_path / name, WRITERS[name](lifted(DOORWAY), np.roll(np.arange(8), first)))
        assert len(triangles) == 6
        assert_tiles(triangles, shapely.Polygon(DOORWAY))


def test_an_fbx_doorway_stays_open_in_its_collider(tmp_path):
    def wall(first):
        geometry = fbx_geometry(1, lifted(DOORWAY), [np.roll(np.arange(8), first).tolist()])
        return fbx(geometry + fbx_node(2, "Wall"), [(1, 2), (2, 0)])

    pytest.importorskip("ufbx")
    models = built(tmp_path, {f"{first}.fbx": wall(first) for first in range(8)}, collider="mesh")
    for first in range(8):
        (mesh,) = models[f"{first}.fbx"].colliders
        assert_tiles(np.array(mesh.vertices)[mesh.triangles], shapely.Polygon(DOORWAY))


def test_a_convex_face_is_a_fan_about_its_first_corner():
    assert cut(lifted([(0, 0), (1, 0), (2, 0), (2, 2), (0, 2)])).tolist() == [[0, 1, 2], [0, 2, 3], [0, 3, 4]]


@pytest.mark.parametrize("seed", range(6))
def test_random_faces_of_mixed_sizes_are_tiled_in_any_plane_and_either_winding(seed):
    random = np.random.default_rng(seed)
    rings = []
    for size in random.integers(3, 14, 40):
        angles = (np.arange(size) + random.uniform(0, 0.4, size)) * 2 * np.pi / size
        ring = np.c_[np.cos(angles), np.sin(angles), np.zeros(size)] * random.uniform(0.05, 1, (size, 1))
        rings.append(ring[:: random.choice([1, -1])])
    flat, sizes = np.concatenate(rings), np.array([len(ring) for ring in rings])
    turn, _ = np.linalg.qr(random.normal(size=(3, 3)))
    triangles = face_triangles(flat @ turn + 1000, np.arange(len(flat)), sizes)
    for ring, own in zip(rings, np.split(flat[triangles], np.cumsum(sizes - 2)[:-1]), strict=True):
        assert_tiles(own, shapely.Polygon(ring[:, :2]), 1 if shapely.LinearRing(ring).is_ccw else -1)


AWKWARD = {
    "a bridge to a hole": ([*SQUARE, SQUARE[0], *HOLE, HOLE[0]], shapely.Polygon(SQUARE, [HOLE])),
    "corners repeated and in line": ([*DOORWAY, (0, 3), (0, 2), (0, 1)], shapely.Polygon(DOORWAY)),
    "a spike": ([*DOORWAY, (-1, 5), (0, 3)], shapely.Polygon(DOORWAY)),
    "an edge gone over twice": (
        [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 0), (1, 2), (2, 2), (2, 0), (1, 0)],
        shapely.Polygon(DOORWAY),
    ),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_a_face_that_touches_itself_is_tiled_and_keeps_every_corner(name):
    ring, polygon = AWKWARD[name]
    for first in range(len(ring)):
        points = np.roll(lifted(ring), first, axis=0)
        triangles = points[cut(points)]
        assert len(triangles) == len(ring) - 2
        assert set(map(tuple, triangles.reshape(-1, 3)[:, :2].tolist())) == set(ring)
        assert_tiles(triangles, polygon)


def test_a_face_that_is_not_flat_or_crosses_itself_a_little_keeps_its_doorway():
    warped = [[x, y, 0.1 * x * y] for x, y in DOORWAY]
    crossed = lifted([(0, 0), (3, 0), (3, 3), (2, 3), (2, -0.01), (1, -0.01), (1, 3), (0, 3)])
    for ring, area in ((warped, 7), (crossed, 6)):
        for first in range(8):
            points = np.roll(ring, first, axis=0)
            assert np.abs(signed_areas(points[cut(points)])).sum() == pytest.approx(area, abs=0.05)


@pytest.mark.parametrize("size", [4, 5, 6, 9, 30, 400])
def test_any_tangle_gives_two_triangles_fewer_than_its_corners_and_reaches_them_all(size):
    random = np.random.default_rng(size)
    for _ in range(400 // size):
        for points in (random.normal(size=(size, 3)), random.integers(0, 3, (size, 3)), np.ones((size, 3))):
            triangles = cut(points)
            assert len(triangles) == size - 2
            assert set(map(tuple, points[triangles.ravel()])) == set(map(tuple, points))


@pytest.mark.parametrize("hole", ["4 5 6 7", "7 6 5 4"])
@pytest.mark.parametrize(("outline", "winding"), [("0 1 2 3", 1), ("3 2 1 0", -1)])
def test_colladas_holes_are_open(tmp_path, outline, winding, hole):
    text = dae_face(lifted(SQUARE + HOLE), "polygons", f"<ph><p>{outline}</p><h>{hole}</h><h/></ph>")
    triangles = read_triangles(tmp_path / "a.dae", text)
    assert len(triangles) == 8
    assert_tiles(triangles, shapely.Polygon(SQUARE, [HOLE]), winding)


def test_a_hole_may_share_an_edge_with_its_polygon(tmp_path):
    door = [(1, 0), (2, 0), (2, 2), (1, 2)]
    text = dae_face(lifted(SQUARE + door), "polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>")
    assert_tiles(read_triangles(tmp_path / "a.dae", text), shapely.Polygon(SQUARE) - shapely.Polygon(door))


def test_damage_in_a_concave_face_is_named(tmp_path):
    face = np.arange(8)
    assert "out of range" in refusal(tmp_path / "a.obj", obj(lifted(DOORWAY[:7]), face))
    assert "non-finite" in refusal(tmp_path / "a.obj", obj(lifted([*DOORWAY[:7], ("nan", 3)]), face))
    holed = dae_face(lifted(SQUARE), "polygons", "<ph><p>0 1 2 3</p><h>4 5 6</h></ph>")
    assert "out of range" in refusal(tmp_path / "a.dae", holed)


def test_faces_whose_edges_cross_are_counted_where_their_triangles_matter(game):
    keyhole = [*SQUARE, SQUARE[0], *HOLE, HOLE[0]]
    bow_tie, star = [(0, 0), (2, 2), (2, 0), (0, 2)], [(0, 0), (3, 2), (-1, 2), (2, 0), (1, 3)]
    twisted = [[0, 0, 0], [2, 2, 0], [2, 0, 1], [0, 2, 1]]
    rings = [lifted(DOORWAY), lifted(keyhole), twisted, lifted(bow_tie), [[0, x, y] for x, y in star]]
    vertices = [vertex for ring in rings for vertex in ring]
    faces = [face.tolist() for face in np.split(np.arange(len(vertices)), np.cumsum([*map(len, rings[:-1])]))]
    files = {
        "a.dae": dae_face(vertices, "polygons", "".join(f"<p>{words(face)}</p>" for face in faces)),
        "a.fbx": fbx(fbx_node(1, "Wall") + fbx_geometry(2, vertices, faces), [(1, 0), (2, 1)]),
        "a.obj": obj(vertices, np.arange(0)) + "".join(f"f {words(np.add(face, 1))}\n" for face in faces),
        "a.ply": ply(vertices, faces),
        "a.x": X_HEADER + x_mesh("", vertices, faces),
    }
    for name, content in files.items():
        game.write(name, content)
    assert game.codes("build", ".", "--collider", "box") == []
    found = game.report("build", ".", "--collider", "mesh")["diagnostics"]
    assert [(each["path"], each["code"], each["message"].partition(",")[0]) for each in found] == [
        (name, "bad-collider", "the edges of 2 of its faces cross") for name in files
    ]
