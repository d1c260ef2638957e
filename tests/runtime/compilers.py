"""Real C# compilers: Mono's, held to C# 4, and the .NET SDK. Each treats a warning as an error."""

import os
import shutil
import subprocess
from pathlib import Path

from assetproc.runtime.csharp import joined_source
from tests.conftest import needs

CSHARP = Path(__file__).parent / "csharp"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
  <OutputType>Exe</OutputType>
  <TargetFramework>net8.0</TargetFramework>
  <RollForward>Major</RollForward>
  <Nullable>{nullable}</Nullable>
  <DefineConstants>{constants}</DefineConstants>
  <ImplicitUsings>enable</ImplicitUsings>
</PropertyGroup></Project>"""


def write_runtime(folder, xna=True):
    (folder / "AssetProc.cs").write_text(joined_source(xna=xna))
    return folder / "AssetProc.cs"


def mcs(program, *sources):
    """Compile the sources with the runtime and the XNA stand-ins, and return the command that runs them."""
    needs("mcs")
    options = ["-langversion:4", "-warn:4", "-warnaserror", "-checked+", f"-out:{program}"]
    sources = [write_runtime(program.parent), CSHARP / "Xna.cs", *sources]
    done = subprocess.run(["mcs", *options, *sources], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return ["mono", program]


def dotnet(folder, *arguments, **properties):
    """Run the SDK with no network, leaving no server behind. Properties go by the environment, unquoted."""
    needs("dotnet")
    (folder / "nuget.config").write_text("<configuration><packageSources><clear /></packageSources></configuration>")
    quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_CLI_UI_LANGUAGE": "en"}
    command = ["dotnet", *arguments, "--disable-build-servers", "-warnaserror", "-p:UseAppHost=false"]
    return subprocess.run(
        command, cwd=folder, env=os.environ | quiet | properties, capture_output=True, encoding="utf-8"
    )


def dotnet_build(folder, source, *, xna, nullable="enable"):
    """Compile one source file with the runtime and the XNA stand-ins, and return the command that runs it."""
    (folder / "Game.csproj").write_text(PROJECT.format(nullable=nullable, constants="" if xna else "NO_XNA"))
    write_runtime(folder, xna)
    for path in (CSHARP / "Xna.cs", source):
        shutil.copy(path, folder)
    done = dotnet(folder, "build", "--output", "out")
    assert done.returncode == 0, done.stdout
    return ["dotnet", folder / "out/Game.dll"]
