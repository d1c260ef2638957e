"""The steps that a worker takes a model through. One model is enough work to keep the processor's caches warm."""

from assetproc.kinds.jobs import OpenJob, Result
from assetproc.kinds.model.measure import measure_model


def _measure(opened: OpenJob) -> list[Result]:
    (spec,), (sources,) = opened.job.members, opened.sources
    return [Result(*measure_model(sources, spec.settings, [each.path for each in opened.job.dependencies]))]


STEPS = (_measure,)
