"""The bundle export, for games that use assetproc's own loaders."""

from assetproc.engines.engine import Engine, Export

ENGINE = Engine(
    "bundle",
    "a bundle",
    exports=(
        Export(
            "bundle",
            "bounds.bundle.json or .msgpack: every sidecar in one file",
            ("sprite", "model", "map"),
            is_one_file=True,
        ),
    ),
)
