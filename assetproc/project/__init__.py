"""From the PATHs and the config to a list of assets, each with its settings and its outputs."""
