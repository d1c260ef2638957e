"""The examples for games, each run headless on the real engine or compiler."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from PIL import Image

import assetproc
from tests.conftest import COMMAND, REPOSITORY
from tests.runtime import compilers

pytestmark = pytest.mark.engine

SHELL_COMMAND = f'"{sys.executable}" -m assetproc'


@pytest.fixture(scope="module")
def sidecars(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fixtures")
    subprocess.run([*COMMAND, "build", REPOSITORY / "fixtures", "--out", folder, "--no-cache"], check=True)
    return folder


def run_example(script, *arguments):
    headless = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    done = subprocess.run(
        [sys.executable, REPOSITORY / "examples" / script, *arguments], env=headless, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_pygame_sprites_turn_red_while_they_collide(sidecars, tmp_path):
    lines = run_example("pygame/flyby.py", sidecars, "--snapshots", tmp_path)
    assert [line.split()[-1] for line in lines] == ["hit", "clear"]

    def brightest_green(name):
        with Image.open(tmp_path / name) as picture:
            return picture.getchannel("G").getextrema()[1]

    assert brightest_green("hit.png") <= 0x50 and brightest_green("clear.png") > 200


def test_every_sprite_comes_to_rest_on_box2ds_floor(sidecars):
    heights = [float(line.split()[-2]) for line in run_example("box2d/drop.py", sidecars)]
    records = [assetproc.load(path) for path in sidecars.rglob("*.bounds.json")]
    assert len(heights) == sum(record.kind == "sprite" for record in records) >= 3
    assert heights == pytest.approx([0] * len(heights), abs=0.01)


def test_csharp_tanks_collide_through_the_tag(sidecars, tmp_path):
    for folder in ("examples/csharp", "examples/msbuild", "fixtures/models", "assetproc/runtime"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder, ignore=shutil.ignore_patterns("bin", "obj"))
    project = tmp_path / "examples/csharp"
    shutil.copy(compilers.CSHARP / "Xna.cs", project)
    (project / "Directory.Build.targets").write_text(
        '<Project><ItemGroup><PackageReference Remove="MonoGame.Framework.DesktopGL" /></ItemGroup></Project>'
    )
    done = compilers.dotnet(project, "build", "--output", "out", AssetProcCommand=SHELL_COMMAND)
    assert done.returncode == 0, done.stdout

    printed = subprocess.run(["dotnet", project / "out/Tanks.dll"], capture_output=True, text=True, check=True).stdout
    count, centimeters = map(int, re.findall(r"\d+", printed))
    tank = assetproc.load(sidecars / "models/tank.glb.bounds.json", assetproc.Model)
    assert count == len(tank.geometries) > 1
    # The barrels are turned aside and pass each other, so the tracks meet, later than one box around each tank would.
    assert centimeters == pytest.approx(200 * tank.geometry("LeftTrack").box.max[2], abs=1)
    assert centimeters < 200 * tank.box.max[2] - 10


def test_msbuild_keeps_the_outputs_sidecars_in_step_with_the_assets(tmp_path):
    project = tmp_path / "Mon jeu été"
    ships = project / "Content/big ships"
    ships.mkdir(parents=True)
    for name in ("héros.png", "old.png"):
        Image.new("RGBA", (8, 8), "white").save(ships / name)
    shutil.copy(REPOSITORY / "examples/msbuild/AssetProc.targets", project)
    [manuals_import] = re.findall(
        r"```xml\n(.*?)```", (REPOSITORY / "docs/guide-xna.md").read_text(encoding="utf-8"), re.DOTALL
    )
    (project / "Game.csproj").write_text(
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>'
        f"{manuals_import}</Project>"
    )

    def widths(folder):
        found = (project / folder).rglob("*.bounds.json")
        return {path.relative_to(project / folder).as_posix(): assetproc.load(path).size[0] for path in found}

    done = compilers.dotnet(project, "publish", AssetProcCommand=SHELL_COMMAND)
    assert done.returncode == 0, done.stdout
    published = widths("bin/Release/net8.0/publish")
    assert published == {"Content/big ships/héros.png.bounds.json": 8, "Content/big ships/old.png.bounds.json": 8}
    assert widths("Content") == {}

    shutil.rmtree(project / "bin/Release/net8.0/publish")
    (ships / "old.png").unlink()
    Image.new("RGBA", (16, 8), "white").save(ships / "héros.png")
    done = compilers.dotnet(project, "build", "--no-restore", "-c", "Release", AssetProcCommand=SHELL_COMMAND)
    assert done.returncode == 0, done.stdout
    assert widths("bin/Release/net8.0") == {"Content/big ships/héros.png.bounds.json": 16}

    (ships / "raté.png").write_bytes(b"")
    done = compilers.dotnet(project, "build", "--no-restore", AssetProcCommand=SHELL_COMMAND)
    assert done.returncode == 1
    assert re.search(
        r"raté\.png ?: error unreadable: .* \[.*Game\.csproj\]", done.stdout
    )  # MSBuild took it as an error
