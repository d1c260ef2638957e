"""LDtk: reads its projects and their levels."""

from assetproc.engines.engine import Engine, ProjectFile

ENGINE = Engine(
    "ldtk",
    "LDtk",
    project_files=(
        ProjectFile(".ldtk", map_pattern=""),
        ProjectFile(".json", r'"tileGridSize"\s*:', is_common=True, map_pattern="LDtk Project JSON"),
    ),
)
