"""The Godot 4 add-on, whose GDScript files lie in this folder."""

from importlib.resources import files

MARK = b"Written by `assetproc runtime godot`, which replaces this file for as long as it has this comment."

_COMMENT_STARTS = {"gd": b"# ", "cfg": b"; "}


def addon_files(version: str) -> dict[str, bytes]:
    """Return the contents of the add-on's files, by name. Each starts with MARK as a comment."""
    found = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if comment := _COMMENT_STARTS.get(file.name.rpartition(".")[2]):
            found[file.name] = comment + MARK + b"\n" + file.read_text("utf-8").replace("@VERSION@", version).encode()
    return found
