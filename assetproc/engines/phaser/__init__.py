"""Phaser: exports Matter bodies."""

from assetproc.engines.engine import Engine, Export

ENGINE = Engine(
    "phaser",
    "Phaser",
    exports=(Export("phaser", "shapes.phaser.json: a Matter body for each frame", ("sprite",), is_one_file=True),),
)
