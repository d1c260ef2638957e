"""Measure a model file that a test has just made."""

from pathlib import Path

import pytest

import assetproc
from assetproc.diagnostics import AssetError
from assetproc.files.sources import Sources
from assetproc.kinds.model.measure import measure_model
from assetproc.settings.model import ModelSettings


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def measure(path, content, **settings):
    model, _ = measure_model(Sources(str(write(path, content))), ModelSettings(**settings))
    return model


def refusal(path, content, **settings):
    """The error, as "code: message"."""
    with pytest.raises(AssetError) as caught:
        measure(path, content, **settings)
    return f"{caught.value.code}: {caught.value}"


def built(folder, files, **settings):
    """Build the files in a worker, as a native reader needs. Each gives its record, or its error as "code: message"."""
    for name, content in files.items():
        write(folder / name, content)
    report = assetproc.build(folder, settings={"model": settings}, config=False, cache=False, jobs=1)
    errors = {each.path: f"{each.code}: {each.message}" for each in report.diagnostics if each.severity == "error"}
    return {Path(path).name: result for path, result in (report.records | errors).items()}


def boxes(model):
    return [geometry.box.min + geometry.box.max for geometry in model.geometries]


def labels(model):
    return [("/".join(geometry.path), geometry.material, geometry.triangles) for geometry in model.geometries]
