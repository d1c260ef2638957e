"""A worker fits the shapes of many images at once. No image may notice which others are in its batch."""

import time

import numpy as np
import pytest
from msgspec.structs import replace

from assetproc.kinds.jobs import AssetSpec, Job
from assetproc.kinds.process import Task, steps_of
from assetproc.kinds.sprite.fitting import methods, queue
from assetproc.pipeline.worker import Crash, run_batch
from assetproc.settings.sprite import SpriteSettings
from tests.images import blocks, boxes, disc, measure, png
from tests.kinds.sprite.judges import random_mask


@pytest.fixture
def stack_sizes(monkeypatch):
    """Stop the worker's clock, so that it never splits a batch, and list how many shapes each call fits."""
    sizes = []
    monkeypatch.setattr(time, "perf_counter", lambda: 0)
    monkeypatch.setattr(queue, "fit_shapes", lambda shapes: sizes.append(len(shapes)) or methods.fit_shapes(shapes))
    return sizes


def task(path, data, **settings):
    path.write_bytes(data)
    return Task(Job((AssetSpec(str(path), SpriteSettings(**{"grid": "none"} | settings)),)), ("json",))


def answers(tasks):
    """Return each task's sidecar and messages, or its Crash."""
    found = dict(run_batch(steps_of, list(enumerate(tasks)), lambda _: None))
    return [
        answer if isinstance(answer, Crash) else (answer[0].sidecars, [d.message for d in answer[0].diagnostics])
        for _, answer in sorted(found.items())
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_sidecar_is_the_same_alone_and_in_any_batch(tmp_path, stack_sizes, seed):
    random, tasks = np.random.default_rng(seed), []
    y, x = np.indices((16, 16))
    for index in range(40):
        method = ("hull", "tile", "box", "tile", "hull", "circle", "capsule")[index % 7]
        mask = y >= x * random.choice([0.5, 1]) + random.integers(-2, 3) if index % 7 == 1 else random_mask(random)
        limits = {"max_vertices": int(random.choice([0, 4, 6, 8])), "pixels_per_meter": random.choice([32.0, 200.0])}
        tasks.append(task(tmp_path / f"{index}.png", png(mask & (index != 9)), method=method, **limits))
    together = answers(tasks)
    assert stack_sizes == [40]
    assert all(sidecars for sidecars, _ in together)
    assert together == [answers([each])[0] for each in tasks] == answers(tasks[::-1])[::-1]


@pytest.mark.parametrize("failure", ["wrong shape", "bug", "no memory"])
def test_a_failure_in_the_shared_step_costs_one_image(tmp_path, stack_sizes, monkeypatch, failure):
    def fail_on_the_small_disc(method, hull, *arguments):
        shape = shape_record(method, hull, *arguments)
        if max(hull)[0] != 12:
            return shape
        if failure == "wrong shape":
            return replace(shape, polygons=[shape.polygons[0][1:]])
        raise MemoryError if failure == "no memory" else ZeroDivisionError

    tasks = [task(tmp_path / f"{side}.png", png(disc(side, side / 2))) for side in (20, 12, 30)]
    tasks.append(task(tmp_path / "damaged.png", png()[:40]))
    before, shape_record = answers(tasks), methods.shape_record
    monkeypatch.setattr(methods, "shape_record", fail_on_the_small_disc)
    first, failed, *others = answers(tasks)
    assert [first, *others] == [before[0], *before[2:]]
    expected = {"wrong shape": "in frame 0, the polygon cuts off", "bug": "ZeroDivision", "no memory": "not enough mem"}
    assert expected[failure] in (failed.cause if failure == "bug" else failed[1][0])


def test_identical_frames_are_fitted_once(tmp_path, stack_sizes):
    one, other = blocks((8, 8), (1, 2, 3, 4)), blocks((8, 8), (2, 2, 3, 4))
    result = measure(tmp_path, png(np.hstack([one, other, one, one])), grid=(8, 8))
    assert boxes(result) == [(1, 2, 4, 6), (2, 2, 5, 6), (1, 2, 4, 6), (1, 2, 4, 6)]
    assert stack_sizes == [2]
