"""Merges the config and the request, to say where outputs go, which files count, and what each asset's settings are."""

import os
from collections.abc import Callable, Iterable, Iterator

from assetproc.diagnostics import Code, Diagnostic, UsageError, warning
from assetproc.engines.references import Setting
from assetproc.files.listing import Folder, Listings
from assetproc.files.paths import DiskSpelling, expand_path, prefix_of, relative_path, relative_prefix
from assetproc.project.config.file import NO_CONFIG, Rule, find_config, read_config
from assetproc.project.config.globs import Matcher, compile_globs, index_globs
from assetproc.project.config.values import RunSettings, asset_settings, checked, run_settings
from assetproc.project.request import Request
from assetproc.settings import Settings

Defaults = tuple[Setting, ...]  # These are the values that the game's project files state for an asset.


class Project:
    def __init__(self, request: Request) -> None:
        if request.jobs is not None and request.jobs < 1:
            raise UsageError(f"the number of jobs must be 1 or more, not {request.jobs}")
        self.request = request
        self.listings, spelling = Listings(), DiskSpelling()
        self.paths = [spelling.of(found) for path in request.paths for found in expand_path(path)]
        self._overrides = checked(request.settings, "command line", "")
        starts = self.paths or [self._overrides.get("root", ".")]
        config_path = find_config(starts, self.listings) if request.config is True else request.config
        self.config = read_config(spelling.of(config_path)) if config_path else NO_CONFIG
        run = run_settings(run_settings(RunSettings(), self.config.values), self._overrides)

        is_one_folder = len(self.paths) == 1 and os.path.isdir(self.paths[0])
        root = run.root or (self.paths[0] if is_one_folder and not self.config.path else self.config.folder)
        self.root, self.states_root = spelling.of(root), bool(run.root or self.config.path)
        # The game's project files are looked for under this folder.
        self.home, self.states_home = run.project or self.config.folder, bool(run.project or self.config.path)
        if not os.path.isdir(self.home):
            raise UsageError(f"{self.home}: the setting 'project' is not a folder; correct it")
        if not self.paths and not self.config.path and not run.root:
            raise UsageError("no PATH was given and no assetproc.toml was found; name a folder, as in 'assets/'")
        self.paths = self.paths or [self.root]

        self.out = None if run.out is None or relative_path(run.out, self.root) == "" else run.out
        self.formats = tuple(dict.fromkeys(run.format))
        self.prune = run.prune
        cache_dir = run.cache_dir or os.path.join(self.config.folder, ".assetproc-cache")
        self.cache_dir = cache_dir if request.cache else None
        self.log_file = run.log_file or os.path.normpath(os.path.join(self.config.folder, "assetproc.log"))

        where = self.config.path or "command line"
        self._includes = compile_globs(run.include, where) if run.include else None
        self._excludes: list[tuple[str, Matcher]] = []
        if run.exclude:
            self._excludes.append((self.config.folder, compile_globs(run.exclude, where)))
        if request.exclude:
            # A typed glob may start from the config's folder, the root or the current folder, so all three are tried.
            typed = compile_globs([_typed_glob(glob, self.root) for glob in request.exclude], "--exclude")
            bases = {os.path.abspath(base) for base in (self.config.folder, self.root, ".")}
            self._excludes += [(base, _only_inside(typed)) for base in bases]
        # The command line leaves out some of the files that the config takes in.
        self.is_narrowed = bool(request.exclude or self._overrides.keys() & {"include", "exclude"})
        self._takes_back = any(glob.startswith("!") for glob in (*run.exclude, *request.exclude))
        self._rules_for = index_globs([rule.globs for rule in self.config.rules])
        self._settings: dict[tuple[tuple[int, ...], Defaults], Settings] = {}

    def skips_folder(self, path: str) -> bool:
        """Return whether every file below a folder is excluded. If a '!' glob could take one back, the answer is no."""
        if self.request.destination and relative_path(path, self.request.destination) == "":
            return True
        return not self._takes_back and any(excludes(relative_prefix(path, base)) for base, excludes in self._excludes)

    def asset_folders(self, with_root: bool = True) -> list[Folder]:
        """List each folder under the root or the PATHs once. A PATH that is a file stands for its own folder."""
        tops = [*self.paths, *([self.root] if with_root else [])]
        folders = [
            each for top in filter(os.path.isdir, tops) for each in self.listings.walk(top, self.skips_folder, self.out)
        ]
        beside_files = {os.path.dirname(path) or "." for path in self.paths if not os.path.isdir(path)}
        folders += [self.listings.folder(prefix_of(folder)) for folder in sorted(beside_files)]
        return list({os.path.realpath(folder.prefix or "."): folder for folder in reversed(folders)}.values())

    def selected(self, prefix: str, names: list[str]) -> list[str]:
        """Return those of a folder's files that `include` and `exclude` let through."""
        if self._includes:
            start = self.path_from_config(prefix)
            names = [name for name in names if self._includes(start + name)]
        return self.not_excluded(prefix, names)

    def not_excluded(self, prefix: str, names: list[str]) -> list[str]:
        for base, excludes in self._excludes:
            start = relative_prefix(prefix, base)
            names = [name for name in names if not excludes(start + name)]
        return names

    def settings_in(self, prefix: str) -> Callable[..., Settings]:
        """Return a function from the name of a file in that folder, and perhaps its Defaults, to its settings."""
        rules, start = self.config.rules, self.path_from_config(prefix)
        for_fbx = tuple(self.request.fbx_defaults.items())

        def settings_of(name: str, defaults: Defaults = ()) -> Settings:
            path = start + name
            matching = [index for index in self._rules_for(path) if rules[index].matches(path)] if rules else ()
            if for_fbx and name.lower().endswith(".fbx"):
                defaults += for_fbx
            return self.settings_under(tuple(matching), defaults)

        return settings_of

    def settings_under(self, rules: tuple[int, ...], defaults: Defaults = ()) -> Settings:
        """Return the settings for an asset that the rules with these indices match."""
        settings = self._settings.get((rules, defaults))
        if settings is None:
            settings = Settings()
            of_rules = (self.config.rules[index].values for index in rules)
            for values in (dict(defaults), self.config.values, *of_rules, self._overrides):
                settings = asset_settings(settings, values)
            self._settings[rules, defaults] = settings
        return settings

    def where_set(self, key: str) -> str:
        """Name the place from which a setting that is not at its default has come."""
        return "the command line" if self.is_on_command_line(key) or not self.config.path else self.config.path

    def stated_values(self, key: str) -> set[str]:
        """Return every text that a key such as "sprite.mask" is set to anywhere, in a named shape too, or in a list."""
        tables = [self.config.values, *(rule.values for rule in self.config.rules), self._overrides]
        shapes = [dict(shape.values) for values in tables for shape in values.get("sprite.shapes") or ()]
        stated = [values.get(key) for values in tables] + [values.get(key.removeprefix("sprite.")) for values in shapes]
        return {text for value in stated for text in ([value] if isinstance(value, str) else value or ())} - {"none"}

    def is_on_command_line(self, key: str) -> bool:
        return key in self._overrides

    def rules_matching(self, prefix: str, name: str) -> list[Rule]:
        path = self.path_from_config(prefix) + name
        return [rule for index in self._rules_for(path) if (rule := self.config.rules[index]).matches(path)]

    def unused_rules(self, paths_from_root: Iterable[str], saw_every_folder: bool) -> Iterator[Diagnostic]:
        """Warn of the rules that match no asset, where that shows a mistake.

        Call this once the assets have their settings.
        """
        start, used = self.path_from_config(self.root), {index for rules, _ in self._settings for index in rules}
        unused = [(index, rule) for index, rule in enumerate(self.config.rules) if index not in used]
        paths = list(paths_from_root) if unused and start else []
        is_whole_run = unused and saw_every_folder and self._covers_configs_root()
        for index, rule in unused:
            problem = f"rule {index + 1}, for {_listed(rule.globs)}, matches no asset"
            if any(map(rule.matches, paths)):
                remedy = f"globs start from the config, so begin with '{start}'"
                yield warning(Code.BAD_SETTING, f"{problem}; {remedy}", self.config.path or "")
            elif is_whole_run:
                yield warning(Code.UNUSED_RULE, f"{problem}; correct its match, or delete it", self.config.path or "")

    def _covers_configs_root(self) -> bool:
        if self.is_narrowed:
            return False
        root = self.config.values.get("root") or self.config.folder
        return any(relative_path(root, path) is not None for path in self.paths if os.path.isdir(path))

    def path_from_config(self, folder: str) -> str:
        """Return the folder's path from the config.

        It goes through the root, so that typing a link changes no rule's match.
        """
        below = relative_path(folder or ".", self.root)
        return relative_prefix(folder if below is None else os.path.join(self.root, below), self.config.folder)


def _listed(globs: list[str]) -> str:
    return ", ".join(f'"{glob}"' for glob in globs[:2]) + (" and more" if len(globs) > 2 else "")


def _typed_glob(glob: str, root: str) -> str:
    """Turn a path that a shell has completed into a glob from the root. It may have backslashes, or be absolute."""
    glob = glob.replace(os.sep, "/")
    is_path = glob.startswith("../") or (
        os.path.isabs(glob) and os.path.isdir(glob.partition("*")[0].rpartition("/")[0])
    )
    below = relative_path(glob, root) if is_path else None
    return f"/{below}" if below else glob


def _only_inside(matches: Matcher) -> Matcher:
    return lambda path: not path.startswith("../") and matches(path)
