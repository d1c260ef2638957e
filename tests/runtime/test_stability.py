"""A game that compiled with an earlier release's AssetProc.cs still compiles with this one."""

import pytest

from assetproc.runtime.csharp import joined_source
from tests.runtime import compilers

# Types of XNA, its samples and the physics engines used with it. Imported beside ours, a second would be ambiguous.
TAKEN = """
    AnimationClip Body Bone Bounds Box BoundingBox BoundingFrustum BoundingSphere Clip Collider Contact Convex Curve
    Edge Fixture Keyframe Matrix Mesh Model ModelBone ModelMesh Node Parser Physics Piece Plane Point Polygon Quaternion
    Ray RayCastHit RayHit Rectangle Segment Shape Simplex Sphere Sprite Transform Tree Triangle Vec Vertices World
"""


@pytest.mark.engine
@pytest.mark.parametrize("game_source", ["Release1.cs", "Release2.cs"])
def test_a_game_written_against_an_earlier_release_compiles(tmp_path, game_source):
    compilers.mcs(tmp_path / "Game.exe", compilers.CSHARP / game_source)


@pytest.mark.engine
def test_a_game_written_against_release_2_compiles_without_xna(tmp_path):
    compilers.dotnet_build(tmp_path, compilers.CSHARP / "Release2.cs", xna=False, nullable="disable")


@pytest.mark.engine
def test_a_game_may_import_types_with_common_names(tmp_path):
    classes = " ".join(f"class {name} {{ }}" for name in TAKEN.split())
    uses = ", ".join(f"typeof({name})" for name in TAKEN.split())
    (tmp_path / "Game.cs").write_text(
        f"using AssetProc; using Library; namespace Library {{ {classes} }}"
        f"class Game {{ static int Main() {{ return new[] {{ typeof(Frame), {uses} }}.Length; }} }}"
    )
    compilers.mcs(tmp_path / "Game.exe", tmp_path / "Game.cs")


@pytest.mark.parametrize("xna", [True, False])
def test_the_command_prints_what_the_tests_compile_in_plain_ascii(game, xna):
    """Windows PowerShell garbles anything else that is redirected to a file."""
    printed = game.run("runtime", "csharp", *([] if xna else ["--no-xna"])).stdout
    assert printed == joined_source(xna=xna) and printed.isascii()
    assert ("Microsoft.Xna" in printed) == xna
