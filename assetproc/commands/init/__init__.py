"""The init command, which writes a config with the guesses for a folder's images, or adds to one."""

import os
from contextlib import closing
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from assetproc.commands.init.characters import suggest_groups
from assetproc.commands.init.starter import Basis, Suggestion, head_text, rules_text
from assetproc.commands.init.suggestions import Image, suggest
from assetproc.diagnostics import AssetError, Code, Diagnostic, UsageError, warning
from assetproc.engines.references import resolve
from assetproc.engines.xna.notes import assets_and_notes
from assetproc.files.editing import create_file, edit_file
from assetproc.files.listing import Listings
from assetproc.files.paths import prefix_of, relative_path, relative_prefix
from assetproc.files.sources import Sources, portable_name
from assetproc.files.text import decode_text
from assetproc.kinds.sprite.probe import Probe, probe_steps
from assetproc.pipeline.pool import in_workers
from assetproc.pipeline.progress import Progress
from assetproc.project.config.file import CONFIG_NAME, Config, find_config, parse_config
from assetproc.project.index.helper_files import path_key
from assetproc.project.index.scope import godot_project_around
from assetproc.project.plan import Plan, make_plan
from assetproc.project.project import Project
from assetproc.project.request import Request
from assetproc.settings import Settings


class Written(NamedTuple):
    path: str
    is_new: bool
    rules: int
    doubtful: int  # This counts the images whose guessed cut is doubtful.
    warnings: list[Diagnostic]


def write_config(folder: str | None, content_project: str | None, update: bool, progress: Progress) -> Written:
    if folder is None:
        is_elsewhere = content_project and relative_path(content_project, ".") is None
        folder = (os.path.dirname(content_project or "") if is_elsewhere else "") or "."
    existing = find_config([folder], Listings())
    if existing and not update:  # A second config would hide the settings of the first.
        raise UsageError(f"{existing}: there is a config already; add rules for new art with --update, or edit it")
    path = existing or prefix_of(folder) + CONFIG_NAME
    home = os.path.dirname(path) or "."

    project = Project(Request(paths=[folder], cache=False))
    if relative_path(project.root, folder):  # A build looks no farther than the config's root.
        project = Project(Request(paths=[project.root], cache=False))
    plan = make_plan(project)
    images = _probed_images(plan, home, progress)
    notes = _content_project_notes(content_project, plan, images) if content_project else []
    model_folders = {asset.place.from_root for asset in plan.assets if asset.kind.name == "model"}
    # A damaged project file may state an image's cut, and a rule would go on overriding it after the file is mended.
    new_images = [image for image in images if not (_is_decided(image.asset.settings) or image.asset.is_in_doubt)]
    suggestions: list[Suggestion] = list(suggest(new_images, model_folders))
    textures = {each.path for each in suggestions if each.basis is Basis.TEXTURE}
    suggestions += suggest_groups([image for image in images if image.path not in textures and _may_join_group(image)])

    # A new config narrows the search for project files to its own folder, unless it names a wider one.
    outer = _outer_project(plan, content_project, project.home if existing else home)
    text, rules = rules_text(suggestions)
    try:
        if existing:
            _append(project.config, text)
        else:
            create_file(path, (head_text(outer and relative_prefix(outer, home), notes) + text).encode())
    except FileExistsError:
        raise UsageError(f"{path}: a config was saved here while init was running; add to it with --update") from None
    except OSError as error:
        raise UsageError(f"{path}: cannot write it ({error.strerror}); check its permissions and the disk") from None

    if existing and outer:
        notes.append(f'builds do not look for it there; set project = "{relative_prefix(outer, home)}" in the config')
    warnings = [found for found in plan.diagnostics if found.code != Code.UNUSED_RULE]
    warnings += [warning(Code.BAD_SETTING, note, content_project or path) for note in notes]
    return Written(path, not existing, rules, sum(each.basis is Basis.DOUBTFUL for each in suggestions), warnings)


def _is_decided(settings: Settings) -> bool:
    """Return whether the config already says how an image is cut, or that it is not."""
    sprite = settings.sprite
    is_cut = sprite.grid is not None or sprite.states_cut or sprite.atlas != "auto"
    return is_cut or not settings.sidecar or Code.LOOKS_LIKE_SHEET in settings.ignore


def _may_join_group(image: Image) -> bool:
    return image.asset.settings.sidecar and not image.probe.is_opaque


def _probed_images(plan: Plan, home: str, progress: Progress) -> list[Image]:
    """Look at each image. One that cannot be read is left out, for the first build to report."""
    sprites = [asset for asset in plan.assets if asset.kind.name == "sprite"]
    specs, paths = [asset.spec for asset in sprites], [asset.path for asset in sprites]
    with closing(in_workers(probe_steps, specs, paths, None, progress)) as finished:
        probes = dict(finished)
    starts = {place: relative_prefix(place.source, home) for place in {asset.place for asset in sprites}}
    return [
        Image(asset, portable_name(starts[asset.place] + asset.name), probes[index])
        for index, asset in enumerate(sprites)
        if isinstance(probes[index], Probe)
    ]


def _outer_project(plan: Plan, content_project: str | None, searched: str) -> str | None:
    """Return the folder that holds all the project files that matter, if some of them lie outside `searched`."""
    searched = godot_project_around(searched) or searched
    files = {file for asset in plan.assets for stated in asset.uses for file in stated.files} | {
        content_project or searched
    }
    outside = [os.path.abspath(file) for file in files if relative_path(file, searched) is None]
    try:
        return os.path.commonpath([os.path.abspath(searched), *outside]) if outside else None
    except ValueError:
        raise UsageError(f"{content_project}: it is on another drive than the assets; move one of them") from None


def _content_project_notes(path: str, plan: Plan, images: list[Image]) -> list[str]:
    extension = os.path.splitext(path)[1].lower()
    if extension not in (".mgcb", ".contentproj"):
        raise UsageError(f"{path}: --from takes an .mgcb or a .contentproj file")
    sizes = {path_key(image.asset.path): image.probe.size for image in images}
    try:
        data = Sources(path).read()
        names, notes = assets_and_notes(data, extension, lambda name: sizes.get(path_key(resolve(path, name))))
    except (AssetError, ValueError, LookupError, ParseError) as error:
        raise UsageError(f"{path}: cannot read the project ({error}); fix it, or save it again as UTF-8") from None

    planned = {path_key(asset.path) for asset in plan.assets}
    for name in names:
        if path_key(item := resolve(path, name)) not in planned:
            remedy = "run init in a folder that holds it too" if os.path.exists(item) else "it does not exist"
            notes.append(f"'{name}' is not among this folder's assets, so it gets no sidecar; {remedy}")
    return notes


def _append(config: Config, text: str) -> None:
    """Add the text to the config. Every byte that is there stays, and the new lines end as its first line does."""

    def change(old: bytes) -> bytes:
        if decode_text(old) != config.text:
            raise UsageError(
                f"{config.path}: it was changed while init was running, so nothing was added; run init again"
            )
        newline = "\r\n" if old.partition(b"\n")[0].endswith(b"\r") else "\n"
        new = old + (text if old.endswith(b"\n") else "\n" + text).replace("\n", newline).encode()
        try:
            parse_config(decode_text(new), CONFIG_NAME)
        except UsageError:
            problem = "rules cannot be added to a list, rule = [...]; head each with [[rule]]"
            raise UsageError(f"{config.path}: {problem}") from None
        return new

    if text and config.path:
        edit_file(config.path, change)
