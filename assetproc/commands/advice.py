"""Turns the advice on a gallery card into a rule for that one asset, and says which config to paste it into."""

import json
import os

from assetproc.files.paths import relative_prefix
from assetproc.files.sources import portable_name
from assetproc.gallery.cards import Tip
from assetproc.gallery.figures import Advice
from assetproc.project.assets import Asset
from assetproc.project.config.file import CONFIG_NAME
from assetproc.project.config.globs import literal_glob
from assetproc.project.config.values import checked
from assetproc.project.project import Project
from assetproc.settings.sprite import RIVAL_KEYS


class TipWriter:
    def __init__(self, project: Project) -> None:
        config, root = project.config, project.root
        self._command_line_keys = checked(project.request.settings, "command line", "").keys()
        self._ignores_config = project.request.config is False
        # A new config goes in the root, because there the same command finds it and the root does not change.
        path = config.path or os.path.join(root, CONFIG_NAME)
        self._exists, self._name = os.path.isfile(path), os.path.basename(path)
        self._config_to_root = relative_prefix(root, config.folder) if config.path else ""
        self._root_to_config = relative_prefix(config.folder, root) if config.path else ""

    def tip(self, asset: Asset, advice: Advice) -> Tip:
        if not advice.values:
            return Tip(advice.text)
        glob = literal_glob(portable_name(self._config_to_root) + asset.from_root)
        lines = ["[[rule]]", *(f"{key} = {_toml(value)}" for key, value in {"match": glob, **advice.values}.items())]
        steps = [self._where(asset)]
        if self._ignores_config:
            steps.append("run without --no-config")
        # The command line overrides a rule, both where it sets the same key and where it sets an alternative to it.
        groups = [{f"sprite.{key}" for key in keys} for keys in RIVAL_KEYS]
        keys = set(advice.values).union(*(group for group in groups if group & advice.values.keys()))
        if overriding := sorted(self._command_line_keys & keys):
            steps.append(f"remove {', '.join(overriding)} from the command")
        return Tip(advice.text, "\n".join(lines), ", and ".join(steps))

    def _where(self, asset: Asset) -> str:
        """Locate the config relative to the asset, because the page must not depend on where the project is."""
        start = "".join(asset.from_root.partition("/")[:2])
        if self._root_to_config:
            return f"Add it at the end of {self._root_to_config}{self._name}, from the folder that holds {start}"
        return f"{'Add it at the end of' if self._exists else 'Save it as a new'} {self._name}, beside {start}"


def _toml(value: object) -> str:
    """Format a value as JSON, which is valid TOML too. Escape invisible characters, so that copying keeps them."""
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)
