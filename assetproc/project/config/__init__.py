"""assetproc.toml: finding it, reading it, merging it with the command line, and writing a first one."""
