"""What the user asked for, from the command line or the library alike."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

ReportForm = Literal["text", "json", "github", "junit"]


class Request(Struct, frozen=True, kw_only=True):
    paths: Sequence[str] = ()
    config: str | bool = True  # a file; or whether to look for one
    settings: Mapping[str, Any] = {}  # any keys of a config, not yet checked; they win over the config's
    fbx_defaults: dict[str, Any] = {}  # An export needs these settings for FBX files, and the config wins over them.
    exclude: Sequence[str] = ()
    log: bool = False
    jobs: int | None = None
    cache: bool = True
    force: bool = False
    strict: bool = False
    destination: str | None = None  # the --out of a command that writes something other than sidecars
    depfile: str | None = None
    report: ReportForm = "text"
    report_file: str | None = None
    keep_records: bool = False  # in the report
