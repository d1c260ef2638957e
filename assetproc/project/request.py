"""What the user asked for, on the command line or through the library."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

ReportForm = Literal["text", "json", "github", "junit"]


class Request(Struct, frozen=True, kw_only=True):
    paths: Sequence[str] = ()
    config: str | bool = True  # This is the config's path, or else whether to look for one.
    settings: Mapping[str, Any] = {}  # These are any keys of a config, not yet checked. They win over the config's.
    fbx_defaults: dict[str, Any] = {}  # An export needs these settings for FBX files, and the config wins over them.
    exclude: Sequence[str] = ()
    log: bool = False
    jobs: int | None = None
    cache: bool = True
    force: bool = False
    strict: bool = False
    destination: str | None = None  # This is the --out of a command that writes something other than sidecars.
    depfile: str | None = None
    report: ReportForm = "text"
    report_file: str | None = None
    keep_records: bool = False  # The report should hold every asset's record.
    list_exports: bool = False  # The outcome of a build should list the files of the config's exports, for --watch.
