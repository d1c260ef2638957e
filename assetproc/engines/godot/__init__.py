"""Godot 3 and 4: reads their scenes and resources, and exports new ones."""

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
            defaults=FBX_IN_METRES_WITH_Y_UP,
        ),
        Export("godot4", "the same in Godot 4's syntax", defaults=FBX_IN_METRES_WITH_Y_UP),
    ),
)
