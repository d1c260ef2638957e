"""Holds the manual to the product: its tables, its links, and its commands and snippets."""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import msgspec
import pytest

from assetproc.diagnostics import Code
from assetproc.formats.images import IMAGE_EXTENSIONS
from assetproc.project.config.file import parse_config
from assetproc.project.config.values import keys
from assetproc.settings.check import CheckSettings
from assetproc.sidecar.codec import decode, schema
from tests.conftest import REPOSITORY, copy_folder, needs
from tests.images import png

PAGES = {path.name: path for path in [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def snippets(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


def first_column(page):
    cells = re.findall(r"^\| (`.*?) \|", text(page), re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`(.*?)`", cell)}


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(.*?)` \| (.*?) \|", text("settings.md"), re.MULTILINE))
    assert listed == {
        n: "unset" if key.default is None else f"`{json.dumps(key.default)}`" for n, key in keys().items()
    }


def test_every_code_is_explained():
    rules = {key.replace("_", "-") for key in CheckSettings.__struct_fields__}
    assert first_column("diagnostics.md") | rules == set(Code)


def test_every_key_of_a_sidecar_is_explained():
    records = [schema()["$defs"][name] for name in ("Sprite", "Frame", "Map", "Level", "MapShape", "Model", "Geometry")]
    assert first_column("sidecars.md") == {key for record in records for key in record["properties"]}


def test_every_extension_is_listed_and_has_a_reader():
    assert first_column("images.md") >= IMAGE_EXTENSIONS


def test_the_sample_sidecars_open_whole():
    samples = snippets("sidecars.md", "json")
    assert [json.loads(msgspec.json.encode(decode(s.encode()))) for s in samples] == [json.loads(s) for s in samples]


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/(.*?)[#)]", text("README.md").partition("## Manual")[2])) == set(PAGES) - {
        "README.md"
    }


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_configs_are_valid(page):
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!https:)(.*?)\)", text(page))):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
    for snippet in snippets(page, "toml"):
        config = parse_config(snippet, page)
        assert config.values or config.rules or config.exports


def test_the_pages_that_the_code_names_exist():
    folders = [REPOSITORY / name for name in ("assetproc", "examples", "fixtures")]
    files = [path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".cs", ".toml")]
    named = {page for path in files for page in re.findall(r"docs/([\w-]+\.md)", path.read_text(encoding="utf-8"))}
    assert named - set(PAGES) == {"ase-file-specs.md"}  # which is Aseprite's


# These pages' snippets need a game or an engine, and run with the tests of those.
RUN_ELSEWHERE = {
    "games.md",
    "games-3d.md",
    "engines.md",
    "phaser.md",
    "tiled.md",
    "godot.md",
    "godot-exports.md",
    "physics-engines.md",
}


def commands(page):
    lines = "".join(snippets(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("assetproc ")]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if p not in RUN_ELSEWHERE and (commands(p) or snippets(p, "python"))]
)
def test_commands_and_python_snippets_run(sample_game, page):
    (sample_game / "assets/assetproc.toml").unlink()
    (sample_game / "assets/sprites/coin.png").unlink()  # a sheet, which would warn without that config
    shutil.rmtree(sample_game / "assets/platformer")  # likewise
    sample_game.write("assets/hero.png", png())
    shutil.copytree("assets", "game")
    for folder in ("fixtures", "docs"):
        shutil.copytree(REPOSITORY / folder, folder)
    for arguments in commands(page):
        sample_game.run(*arguments)
    for snippet in snippets(page, "python"):
        exec(snippet, {})


def follow_console(block):
    """Runs each `$ command` in a shell. It must print the lines below it, in which "..." stands for anything."""
    environment = os.environ | {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        done = subprocess.run([needs("sh"), "-c", f"({command}) 2>&1"], capture_output=True, text=True, env=environment)
        matches = doctest.OutputChecker().check_output(
            shown, done.stdout, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        )
        assert matches, f"{command}\n{done.stdout}"
        assert done.returncode == (1 if ": error " in shown else 0)


@pytest.mark.parametrize("page", [page for page in PAGES if snippets(page, "console")])
@pytest.mark.slow
def test_a_reader_who_follows_the_page_in_a_clone_sees_what_it_shows(game, page):
    """In a guide, a block of config goes at the end of the file that the text last named."""
    for folder in ("fixtures", "examples"):
        copy_folder(REPOSITORY / folder, game / folder, ignore=shutil.ignore_patterns(".*", "*.bounds.*"))
    for block in re.finditer(r"^```(\w+)\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE):
        language, code = block.groups()
        if language == "console":
            follow_console(code)
        elif language == "pycon":
            assert doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(code, {}, page, None, 0)).failed == 0
        elif language in ("toml", "ini") and page.startswith("guide-"):
            *_, name = re.findall(r"`(\w+/\w+\.(?:toml|mgcb))`", text(page)[: block.start()])
            with open(game / name, "a", encoding="utf-8") as file:
                file.write(code)
