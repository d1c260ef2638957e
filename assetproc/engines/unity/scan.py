"""Finds the images that Unity uses as single sprites. An image with several sprites is read as an atlas instead."""

import os

from assetproc.engines.references import Reference, Use

Summary = Use


def summarize(data: bytes, extension: str) -> Use:
    return Use()


def references(path: str, summaries: dict[str, Use]) -> list[Reference]:
    return [Reference(os.path.splitext(path)[0], summaries[path])]
