import base64
import re

import numpy as np
import pytest
import shapely

from assetproc.gallery.colors import BACKGROUND, shape_color, tint
from assetproc.gallery.model.layers import layers_of, volume_layer
from assetproc.gallery.model.triangles import simplified
from assetproc.settings.model import ModelSettings
from tests.formats.meshes.collada_rigs import body, joint, rigged, skin
from tests.gallery.pictures import ELL, WALL, blocks_obj, drawn, extent, viewer_data, where
from tests.kinds.model.measuring import measure

CUBE = (0, 0, 0), (1, 1, 1)
VOLUMES = ("parts", "hull", "obb", "capsule", "min_sphere", "local_box")


@pytest.fixture
def preview(tmp_path):
    return lambda text, **settings: drawn(tmp_path / "a.obj", text, ModelSettings(**settings))


def clay(pixels):
    return (np.ptp(pixels, axis=2) < 30) & (pixels.min(axis=2) > 70)


def points(packed):
    return np.frombuffer(base64.b64decode(packed), "<f4").reshape(-1, 3)


def gap_of(figures):
    name, value = figures.rating
    assert name == "gap"
    return float(value)


def test_the_model_is_drawn_as_the_settings_place_it(preview):
    standing, lying = preview(blocks_obj(((0, 0, 0), (1, 4, 1))))[0], blocks_obj(((0, -1, 0), (4, 1, 1)))
    assert (clay(preview(lying, rotate=(0, 0, 90), scale=50)[0]) != clay(standing)).mean() < 0.002


def test_nearer_faces_cover_farther_ones(preview):
    floor, crate = ((0, 0, 0), (20, 1, 20)), ((1, 1, 1), (3, 3, 3))  # The crate stands near a far corner.
    hidden = (9, -3, 9), (2, 2, 2)
    frame = blocks_obj(((0, -4, 0), (0.01, 9, 0.01)))  # This keeps the camera the same in all three pictures.
    bare, with_crate, with_hidden = (
        preview(frame + blocks_obj(floor, *more), volumes=("min_sphere",))[0] for more in ([], [crate], [hidden])
    )
    left, top, right, bottom = extent((bare != with_crate).any(axis=2))
    assert (bottom - top) / (right - left) == pytest.approx(1.08, abs=0.05)  # All of the crate's height shows.
    assert (bare != with_hidden).any(axis=2).mean() < 0.001


@pytest.mark.parametrize("volume", VOLUMES)
def test_the_tightest_volume_surrounds_the_model(preview, volume):
    pixels, _ = preview(ELL, volumes=(volume,), rotate=(10, 25, 0))
    lines = shapely.multipoints(np.argwhere(where(pixels, *map(shape_color, range(8))))).convex_hull
    model = shapely.multipoints(np.argwhere(clay(pixels))).convex_hull
    assert lines.buffer(2).contains(model)
    assert model.area > 0.1 * lines.area


def test_each_kind_of_volume_is_a_layer(tmp_path):
    model = measure(tmp_path / "a.obj", ELL, volumes=VOLUMES)
    assert sorted(layer.title for layer in layers_of(model)) == sorted([*VOLUMES, "box", "sphere"])


def test_without_colliders_the_gap_is_of_the_tightest_volumes(preview):
    cube, boxed, split = preview(blocks_obj(CUBE))[1], preview(WALL)[1], preview(WALL, volumes=("parts",))[1]
    assert (gap_of(cube), cube.fit) == (0, 1)
    assert gap_of(boxed) == pytest.approx(1, abs=0.02)  # half the doorway's width
    assert boxed.fit < 0.5 < 0.75 < split.fit
    assert boxed.counts == {"pieces": 1, "vertices": 8, "triangles": 36}


@pytest.mark.parametrize(
    ("collider", "summary", "pieces", "gap"),
    [("dynamic", "box", 3, 0), ("mesh", "mesh", 1, 0), ("box", "box", 1, 1), ("hull", "hull", 1, 1)],
)
def test_a_doorway_is_tinted_only_if_a_collider_shuts_it(preview, collider, summary, pieces, gap):
    pixels, figures = preview(WALL, collider=collider, tolerance=0.01)
    assert (figures.summary.partition(", largest")[0], figures.counts["pieces"]) == (
        f"1 geometry, colliders ({summary})",
        pieces,
    )
    assert ("largest gap at (2, " in figures.summary) == bool(gap)
    assert (gap_of(figures), figures.fit > 0.75) == (pytest.approx(gap, abs=0.02), not gap)
    assert tuple(pixels[300, 300]) == (
        tint(BACKGROUND, shape_color(0)) if gap else BACKGROUND
    )  # This is in the doorway.


def test_an_artists_collider_is_drawn_around_the_art_and_its_mesh_is_not(preview):
    text = blocks_obj(CUBE, ((-1, -1, -1), (3, 3, 3)), apart=True).replace("block1", "UBX_block0")
    pixels, figures = preview(text, collider="static")
    art, collider = extent(clay(pixels)), extent(where(pixels, shape_color(0)))
    assert (art[2:] - art[:2]) / (collider[2:] - collider[:2]) == pytest.approx([1 / 3, 1 / 3], abs=0.02)
    assert figures.summary == "2 geometries, authored colliders (box)"


def test_an_artists_collider_is_not_said_to_have_no_gap(preview):
    text = blocks_obj(CUBE, ((-5, -5, -5), (11, 11, 11)), apart=True).replace("block1", "UBX_block0")
    figures = preview(text, collider="static")[1]
    assert (figures.rating, figures.fit, figures.advice) == (None, None, [])


def test_what_sticks_out_of_a_characters_capsule_is_in_view(preview):
    scarecrow = blocks_obj(((0, 0, 0), (1, 4, 1)), ((-4, 3, 0.4), (9, 0.2, 0.2)))
    pixels = preview(scarecrow, collider="character")[0]
    (left, _, right, _), capsule = extent(clay(pixels)), extent(where(pixels, shape_color(0)))
    assert 10 < left < right < pixels.shape[1] - 10
    assert (capsule[2] - capsule[0]) / (right - left) == pytest.approx(1 / 7, abs=0.03)


@pytest.mark.parametrize("pose", ["posed", "bind"])
def test_bones_are_drawn_around_the_posed_model(tmp_path, pose):
    text = rigged(joint(x=7, inside="<scale>3 3 3</scale>") + body(), skin())
    data = viewer_data(tmp_path / "a.dae", text, ModelSettings(bones=True, pose=pose))
    (layer,) = (layer for layer in data["layers"] if layer["title"] == "bone boxes")
    mesh, box = points(data["meshes"][layer["mesh"]]), points(layer["shapes"][0]["edges"])
    assert [*box.min(axis=0), *box.max(axis=0)] == pytest.approx([*mesh.min(axis=0), *mesh.max(axis=0)], abs=1e-3)


@pytest.mark.parametrize(("corner", "size"), [(0, 1e-20), (0, 1e20), (1000, 1)])
def test_size_and_place_do_not_matter(preview, corner, size):
    moved, _ = preview(blocks_obj(((corner,) * 3, (size,) * 3)))
    assert (np.abs(moved.astype(int) - preview(blocks_obj(CUBE))[0]) > 32).mean() < 0.002


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [(1, 0, 1), (1, 0, 0), (0, 0, 0)], ids=["floor", "line", "point"])
def test_a_model_with_no_thickness_is_drawn(preview, size):
    pixels, figures = preview(blocks_obj(((1, 2, 3), size)))
    assert where(pixels, shape_color(0)).any()
    assert gap_of(figures) == pytest.approx(0, abs=1e-3)


def test_a_rod_that_points_at_the_camera_is_drawn(preview):
    rod = blocks_obj(((0, 0, 0), (1e-4, 1e-4, 1)))
    assert where(preview(rod, rotate=(-26, -36, 0), volumes=("obb",))[0], shape_color(0)).any()


def test_a_model_with_no_triangles_has_a_picture_but_no_fit(preview):
    _, figures = preview("v 0 0 0\n")
    assert (figures.fit, figures.summary) == (None, "no geometries")


def test_of_too_many_geometries_the_largest_have_their_volumes_drawn(tmp_path):
    large = [((x, 0, 0), (2, 2, 2)) for x in range(2, 1002)]
    model = measure(tmp_path / "a.obj", blocks_obj(CUBE, *large, apart=True))
    layer = volume_layer(model, "box")  # drawing them all would take seconds
    assert layer.title == "box (the largest 1,000 of 1,001)"
    assert [wire.points[:, 0].min() for wire in (*layer.shapes, *layer.overall)] == [*range(2, 1002), 0]


def test_volumes_that_coincide_are_drawn_once(tmp_path):
    model = measure(tmp_path / "a.obj", blocks_obj(*[CUBE] * 20, ((2, 0, 0), (1, 1, 1)), apart=True))
    assert [len(volume_layer(model, kind).shapes) for kind in ("box", "sphere")] == [2, 2]


def test_a_heap_of_large_triangles_is_sampled():
    heap = np.random.default_rng(0).uniform(-0.5, 0.5, (10, 500, 3, 3))
    assert 300 < len(simplified(heap, 1000)) <= 1000


def test_a_models_card_shows_its_gap_in_place_of_a_fit(game):
    game.write("art/wall.obj", WALL)
    game.run("preview", "art", "--collider", "box")
    page = game.files("assetproc-preview")["index.html"].decode()
    assert float(re.search(r'class="loose"><dt>gap</dt><dd>(.*?)<', page)[1]) == pytest.approx(1, abs=0.02)
    assert "<dt>fit" not in page


def test_a_cloud_of_specks_may_be_simplified_to_nothing():
    specks = np.random.default_rng(0).uniform(-0.5, 0.5, (1, 200, 1, 3)).repeat(3, axis=2)
    assert simplified(specks, 100).shape == (0, 3, 3)
