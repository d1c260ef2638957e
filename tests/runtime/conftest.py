import pytest

from tests.runtime import compilers
from tests.runtime.runtimes import CSharp, Python

DRIVER = compilers.CSHARP / "Driver.cs"
CSHARP_RUNTIMES = [pytest.param(name, marks=pytest.mark.engine) for name in ("mono", "dotnet", "no_xna")]


@pytest.fixture(scope="session")
def mono(tmp_path_factory):
    driver = CSharp(compilers.mcs(tmp_path_factory.mktemp("mono") / "Driver.exe", DRIVER))
    with driver.process:
        yield driver


def dotnet_driver(folder, xna):
    driver = CSharp(compilers.dotnet_build(folder, DRIVER, xna=xna))
    with driver.process:
        yield driver


@pytest.fixture(scope="session")
def dotnet(tmp_path_factory):
    yield from dotnet_driver(tmp_path_factory.mktemp("dotnet"), xna=True)


@pytest.fixture(scope="session")
def no_xna(tmp_path_factory):
    yield from dotnet_driver(tmp_path_factory.mktemp("no_xna"), xna=False)


@pytest.fixture(params=CSHARP_RUNTIMES)
def csharp(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["python", *CSHARP_RUNTIMES])
def runtime(request):
    return Python() if request.param == "python" else request.getfixturevalue(request.param)
