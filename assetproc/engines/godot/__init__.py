"""Godot 3 and 4: reads their scenes and resources, exports new ones, and edits Godot 4's tile sets."""

from assetproc.engines.engine import FBX_IN_METRES_WITH_Y_UP, Engine, Export, ProjectFile

ENGINE = Engine(
    "godot",
    "Godot",
    project_files=(
        ProjectFile(".tscn"),
        ProjectFile(".tres"),
        ProjectFile(".import", is_common=True),
        ProjectFile(".godot", is_only_a_marker=True),
    ),
    exports=(
        Export(
            "godot",
            "hero.png.tscn, tank.glb.tscn, tiles.png.tres: a body or a TileSet",
            kinds=("sprite", "model"),
            fbx_defaults=FBX_IN_METRES_WITH_Y_UP,
        ),
        Export(
            "godot4",
            "the same for Godot 4, or shapes in your own TileSet",
            can_update=True,
            updates_whole_project=True,
            kinds=("sprite", "model"),
            fbx_defaults=FBX_IN_METRES_WITH_Y_UP,
        ),
    ),
)
