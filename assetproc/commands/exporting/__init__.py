"""What `export` shares with `build`, `check` and `clean`, which look after the exports that the config lists."""
