"""The bundle export, for games that use assetproc's own loaders."""
