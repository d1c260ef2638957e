import pytest

from tests.geometry.volumes import solids
from tests.kinds.model.colliders.building import built

BODY = [
    solids.box((-0.2, 0, -0.1), (-0.05, 0.8, 0.1)),
    solids.box((0.05, 0, -0.1), (0.2, 0.8, 0.1)),
    solids.box((-0.2, 0.8, -0.12), (0.2, 1.5, 0.12)),
    solids.box((-0.1, 1.5, -0.1), (0.1, 1.8, 0.1)),
]
EXTRAS = {
    "nothing": [],
    "arms out": [solids.box((-0.9, 1.35, -0.05), (0.9, 1.45, 0.05))],
    "a tall spear": [solids.box((0.5, 0.1, 0), (0.55, 2.6, 0.05))],
    "a shield": [solids.box((-0.5, 0.6, -0.3), (-0.45, 1.4, 0.3))],
}


@pytest.mark.parametrize("name", EXTRAS)
def test_the_capsule_runs_from_soles_to_head_and_is_as_wide_as_the_trunk(game, name):
    model, warnings = built(game, "character", ("Hero", solids.together(*BODY, *EXTRAS[name])))
    [capsule] = model.colliders
    assert (capsule.type, capsule.node, warnings) == ("capsule", None, [])
    assert [*capsule.a, *capsule.b, capsule.radius] == pytest.approx([0, 0.2, 0, 0, 1.6, 0, 0.2], abs=1e-3)
    assert capsule.a[1] - capsule.radius == pytest.approx(0, abs=1e-6)


def test_a_character_that_lies_down_is_a_warning_with_the_turn_that_stands_it_up(game):
    vertices, triangles = solids.together(*BODY)
    z_up = "Hero", (vertices[:, [0, 2, 1]] * [1, -1, 1], triangles)
    [warning] = built(game, "character", z_up)[1]
    assert warning.startswith("loose-fit: ") and "model.rotate = [-90, 0, 0]" in warning
    model, warnings = built(game, "character", z_up, rotate=(-90, 0, 0))
    assert (model.colliders[0].b[1], warnings) == (pytest.approx(1.6, abs=1e-3), [])
