"""Records in the forms that other engines read: a module or a folder for each."""

# Each is a module here that defines TARGET. It is imported only when it is asked for.
TARGETS = {
    "bundle": "bounds.bundle.json or .msgpack: every sidecar in one file",
    "phaser": "shapes.phaser.json: a Matter body for each frame",
    "tiled": "hero.png.tsx: a tileset with collision objects",
    "godot": "hero.png.tscn, tank.glb.tscn, tiles.png.tres: a body or a TileSet",
    "godot4": "the same in Godot 4's syntax",
    "gltf": "tank.glb.collision.glb: meshes named as colliders",
}
TILESET_ENDINGS = (".tsx", ".tsj")  # Tiled's
