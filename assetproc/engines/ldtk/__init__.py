"""LDtk: reads its projects."""

from assetproc.engines.engine import Engine, ProjectFile

ENGINE = Engine(
    "ldtk", "LDtk", project_files=(ProjectFile(".ldtk"), ProjectFile(".json", r'"tileGridSize"\s*:', is_common=True))
)
