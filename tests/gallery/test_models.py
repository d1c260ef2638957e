import re

import numpy as np
import pytest
import shapely

from assetproc.gallery.model.layers import volume_layer
from assetproc.gallery.model.picture import LARGE, SMALL
from assetproc.gallery.model.raster import depths, rasterise
from assetproc.gallery.style import BACKGROUND, PIECES
from assetproc.settings.model import ModelSettings
from tests.formats.meshes.collada_rigs import body, joint, rigged, skin
from tests.gallery.pictures import WALL, blocks_obj, drawn, extent, where
from tests.kinds.model.files import gltf_triangle
from tests.kinds.model.measuring import measure

CUBE = (0, 0, 0), (1, 1, 1)
ELL = blocks_obj(((0, 0, 0), (4, 1, 1)), ((0, 1, 0), (1, 2, 1)), ((0, 0, 1), (1, 1, 1)))
VOLUMES = ("parts", "hull", "obb", "capsule", "min_sphere", "local_box")


@pytest.fixture
def preview(tmp_path):
    return lambda text, **settings: drawn(tmp_path / "a.obj", text, ModelSettings(**settings))


def clay(panel):
    """Less the title and the axes."""
    mask = (np.ptp(panel, axis=2) < 30) & (panel.min(axis=2) > 70)
    mask[:24] = mask[-24:] = False
    return mask


def cells(panel, rows, columns):
    """Which cells of a grid over the first volume hold clay, as rows of text."""
    left, top, right, bottom = extent(where(panel, PIECES[0]))
    ys = (top + (np.arange(rows) + 0.5) * (bottom - top) / rows).astype(int)
    xs = (left + (np.arange(columns) + 0.5) * (right - left) / columns).astype(int)
    return " ".join("".join(".#"[int(cell)] for cell in row) for row in clay(panel)[np.ix_(ys, xs)])


def assert_surrounds(panel):
    lines = shapely.multipoints(np.argwhere(where(panel, PIECES[0]))).convex_hull
    model = shapely.multipoints(np.argwhere(clay(panel))).convex_hull
    assert lines.buffer(2).contains(model)
    assert model.area > 0.1 * lines.area


def test_the_front_side_and_top_face_the_right_way(preview):
    front, side, top = np.split(preview(ELL)[0][:LARGE, LARGE:], 3)
    assert cells(front, 3, 4) == "#... #... ####"
    assert cells(side, 3, 2) == "#. #. ##"
    assert cells(top, 2, 4) == "#### #..."


def test_the_model_is_drawn_as_the_settings_place_it(preview):
    front = preview(ELL, rotate=(0, 0, 90), scale=50)[0][:SMALL, LARGE:]
    assert cells(front, 4, 3) == "..# ..# ..# ###"


def test_each_kind_of_volume_has_its_views_and_surrounds_the_model(preview):
    pixels, _ = preview(ELL, volumes=VOLUMES, rotate=(10, 25, 0))
    assert pixels.shape == (LARGE + 7 * SMALL, 4 * SMALL, 3)
    for row in np.split(pixels[LARGE:], 7):
        for panel in np.split(row, 4, axis=1):
            assert_surrounds(panel)


def test_without_colliders_the_gap_is_of_the_tightest_volumes(preview):
    cube, boxed, split = preview(blocks_obj(CUBE))[1], preview(WALL)[1], preview(WALL, volumes=("parts",))[1]
    assert (cube.gap, cube.fit) == (0, 1)
    assert boxed.gap == pytest.approx(1, abs=0.02)  # half the doorway's width
    assert boxed.fit < 0.5 < 0.75 < split.fit
    assert (boxed.pieces, boxed.vertices, boxed.triangles) == (1, 8, 36)


@pytest.mark.parametrize(
    ("collider", "summary", "pieces", "gap"),
    [("dynamic", "box", 3, 0), ("mesh", "mesh", 1, 0), ("box", "box", 1, 1), ("hull", "hull", 1, 1)],
)
def test_a_doorway_is_tinted_only_if_a_collider_shuts_it(preview, collider, summary, pieces, gap):
    pixels, figures = preview(WALL, collider=collider, tolerance=0.01)
    assert (figures.summary, figures.pieces) == (f"1 geometry, colliders ({summary})", pieces)
    assert (figures.gap, figures.fit > 0.75) == (pytest.approx(gap, abs=0.02), not gap)
    in_the_doorway = pixels[SMALL // 2 + 20, LARGE + SMALL // 2]
    assert (tuple(in_the_doorway) == BACKGROUND) == (not gap)


def test_an_artists_collider_is_drawn_around_the_art_and_its_mesh_is_not(preview):
    text = blocks_obj(CUBE, ((-1, -1, -1), (3, 3, 3)), apart=True).replace("block1", "UBX_block0")
    pixels, figures = preview(text, collider="static")
    assert cells(pixels[:SMALL, LARGE:], 3, 3) == "... .#. ..."
    assert figures.summary == "2 geometries, authored colliders (box)"


def test_an_artists_collider_is_not_said_to_have_no_gap(preview):
    text = blocks_obj(CUBE, ((-5, -5, -5), (11, 11, 11)), apart=True).replace("block1", "UBX_block0")
    figures = preview(text, collider="static")[1]
    assert (figures.gap, figures.fit, figures.advice) == (None, None, [])


def test_what_sticks_out_of_a_characters_capsule_is_in_view(preview):
    scarecrow = blocks_obj(((0, 0, 0), (1, 4, 1)), ((-4, 3, 0.4), (9, 0.2, 0.2)))
    front = preview(scarecrow, collider="character")[0][:SMALL, LARGE:]
    (left, _, right, _), capsule = extent(clay(front)), extent(where(front, PIECES[0]))
    assert 10 < left < right < SMALL - 10
    assert (capsule[2] - capsule[0]) / (right - left) == pytest.approx(1 / 9, abs=0.03)


def test_the_clip_that_reaches_farthest_comes_first(tmp_path):
    gltf = gltf_triangle()
    for distance in (1, 3):
        sampler = {"input": gltf.accessor([0, 1]), "output": gltf.accessor([[0, 0, 0], [distance, 0, 0]])}
        channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
        gltf.add("animations", name=f"Slide {distance}", samplers=[sampler], channels=[channel])
    pixels, figures = drawn(tmp_path / "a.glb", gltf.glb(), ModelSettings(clips=("*",)))
    front = pixels[LARGE : LARGE + SMALL, LARGE:]
    (left, _, far, _), near = extent(where(front, *PIECES[:2])), extent(where(front, PIECES[1]))[2]
    assert (near - left) / (far - left) == pytest.approx(2 / 4, abs=0.02)
    assert figures.summary == "1 geometry, box, 2 clips"


@pytest.mark.parametrize("pose", ["posed", "bind"])
def test_bones_are_drawn_around_the_posed_model(tmp_path, pose):
    text = rigged(joint(x=7, inside="<scale>3 3 3</scale>") + body(), skin())
    pixels, figures = drawn(tmp_path / "a.dae", text, ModelSettings(bones=True, pose=pose))
    for front in (pixels[LARGE : LARGE + SMALL, LARGE:], pixels[2 * LARGE : 2 * LARGE + SMALL, SMALL : 2 * SMALL]):
        assert_surrounds(front)
    assert figures.summary == "1 geometry, box, 1 bone"


@pytest.mark.parametrize(("corner", "size"), [(0, 1e-20), (0, 1e20), (1000, 1)])
def test_size_and_place_do_not_matter(preview, corner, size):
    moved, _ = preview(blocks_obj(((corner,) * 3, (size,) * 3)))
    assert (np.abs(moved.astype(int) - preview(blocks_obj(CUBE))[0]) > 32).mean() < 0.002


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [(1, 0, 1), (1, 0, 0), (0, 0, 0)], ids=["floor", "line", "point"])
def test_a_model_with_no_thickness_is_drawn(preview, size):
    pixels, figures = preview(blocks_obj(((1, 2, 3), size)))
    assert where(pixels[:LARGE, :LARGE], PIECES[0]).any()
    assert figures.gap == pytest.approx(0, abs=1e-3)


def test_a_rod_that_points_at_the_camera_is_drawn(preview):
    rod = blocks_obj(((0, 0, 0), (1e-4, 1e-4, 1)))
    assert where(preview(rod, rotate=(-26, -36, 0), volumes=("obb",))[0][:LARGE, :LARGE], PIECES[0]).any()


def test_a_model_with_no_triangles_has_a_picture_but_no_fit(preview):
    _, figures = preview("v 0 0 0\n")
    assert (figures.fit, figures.triangles) == (None, 0)


def test_of_too_many_geometries_the_largest_have_their_volumes_drawn(tmp_path):
    large = [((x, 0, 0), (2, 2, 2)) for x in range(2, 1002)]
    model = measure(tmp_path / "a.obj", blocks_obj(CUBE, *large, apart=True))
    layer = volume_layer(model, "box")  # drawing them all would take seconds
    assert layer.title == "box (the largest 1,000 of 1,001)"
    assert [wire.points[:, 0].min() for wire in (*layer.pieces, *layer.whole)] == [*range(2, 1002), 0]


def test_volumes_that_coincide_are_drawn_once(tmp_path):
    model = measure(tmp_path / "a.obj", blocks_obj(*[CUBE] * 20, ((2, 0, 0), (1, 1, 1)), apart=True))
    assert [len(volume_layer(model, kind).pieces) for kind in ("box", "sphere")] == [2, 2]


@pytest.mark.parametrize("seed", range(5))
def test_each_pixel_gets_the_nearest_triangle_over_its_centre(seed):
    random = np.random.default_rng(seed)
    (x, y), depth = random.uniform(-10, 50, (2, 3, 12)), random.random((3, 12))
    buffer = np.zeros((30, 40), np.int32)
    rasterise(buffer, x, y, depth, np.arange(1, 13, dtype=np.int32))

    rows, columns = np.indices(buffer.shape).reshape(2, -1) + 0.5
    weights = np.linalg.solve(np.array([x, y, np.ones_like(x)]).transpose(2, 0, 1), [columns, rows, np.ones_like(rows)])
    found = np.where((weights >= 0).all(axis=1), (weights * depth.T[:, :, None]).sum(axis=1), 0)
    assert ((buffer & 255).ravel() == np.where(found.any(axis=0), found.argmax(axis=0) + 1, 0)).all()
    assert depths(buffer).ravel() == pytest.approx(found.max(axis=0), abs=1e-5)


def test_a_models_card_shows_its_gap_in_place_of_a_fit(game):
    game.write("art/wall.obj", WALL)
    game.run("preview", "art", "--collider", "box")
    page = game.files("assetproc-preview")["index.html"].decode()
    assert float(re.search(r'class="loose"><dt>gap</dt><dd>(.*?)<', page)[1]) == pytest.approx(1, abs=0.02)
    assert "<dt>fit" not in page
