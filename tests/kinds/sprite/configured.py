"""Measures a sprite under a config, in this process."""

from assetproc.kinds.jobs import AssetSpec
from assetproc.kinds.process import measure_alone
from assetproc.project.config.file import parse_config
from assetproc.project.config.values import asset_settings
from assetproc.settings import Settings

RULE = "\n[[rule]]\nmatch = '*'\n"


def sprite_settings(config):
    """The config's lines start in [sprite]. The origin is the top-left unless a rule says otherwise."""
    parsed = parse_config(f"[sprite]\norigin = 'top-left'\n{config}", "assetproc.toml")
    settings = Settings()
    for values in (parsed.values, *(rule.values for rule in parsed.rules)):
        settings = asset_settings(settings, values)
    return settings.sprite


def configured(folder, data, config="", name="a.png", atlases=()):
    (folder / name).write_bytes(data)
    return measure_alone(AssetSpec(str(folder / name), sprite_settings(config), atlases))


def shape_boxes(result, name):
    """The box of that shape in each frame, or None where it has none."""
    assert result.record, result.diagnostics
    shapes = [frame.shapes.get(name) for frame in result.record.frames]
    return [shape and (*shape.box.min, *shape.box.max) for shape in shapes]


def said(result):
    """The one diagnostic."""
    (diagnostic,) = result.diagnostics
    return f"{diagnostic.severity} {diagnostic.code}: {diagnostic.message}"
