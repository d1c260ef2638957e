"""Records each job's last results with everything that they were made from, and tells whether they are up to date."""

import hashlib
import os
from collections.abc import Hashable, Sequence
from functools import cache

import msgspec
from msgspec import Struct

from assetproc.diagnostics import Diagnostic
from assetproc.files.installation import installation_digest
from assetproc.files.paths import relative_prefix, without_detours
from assetproc.files.sources import InputFile, digest, settled, stamp
from assetproc.kinds.jobs import Job
from assetproc.kinds.process import Encoded


class MemberEntry(Struct, array_like=True, gc=False):
    input_files: list[InputFile]  # The member's own file comes first.
    diagnostics: list[Diagnostic]
    result: bytes  # This stays encoded, because a run with nothing to do never needs it.


class Entry(Struct, array_like=True, gc=False):
    """One job's results, with digests of everything that they were made from."""

    installation: bytes  # This digest covers assetproc and its libraries.
    settings: bytes
    context: bytes  # This digest covers what other files say about the assets, such as an atlas file or a scene.
    # This digest covers the three above and the input files. An output is current if it was written for the same
    # digest.
    inputs: bytes
    members: list[MemberEntry]


def new_entry(job: Job, answers: Sequence[Encoded]) -> Entry:
    keys = installation_digest(), _settings_digest(job), _context_digest(job)
    files = [part for answer in answers for file in answer.input_files for part in (file.reference, file.digest)]
    members = [MemberEntry(answer.input_files, answer.diagnostics, answer.result or b"") for answer in answers]
    return Entry(*keys, _short_digest(b"\0".join([*keys, *files])), members)


def why_outdated(entry: Entry, job: Job) -> tuple[str | None, bool]:
    """Return the reason to measure the job again, or None. Also return whether the entry got new file stamps."""
    if entry.installation != installation_digest():
        return "assetproc or one of its libraries changed", False
    if len(entry.members) != len(job.members):
        return "a file joined or left its group", False
    if entry.settings != _settings_digest(job):
        return "its settings changed", False
    if entry.context != _context_digest(job):
        return "what the project's other files say about it changed", False

    restamped = False
    for number, member in enumerate(entry.members):
        asset_path = job.members[number].path
        for index, file in enumerate(member.input_files):
            path = os.path.join(os.path.dirname(asset_path), os.fsdecode(file.reference)) if index else asset_path
            try:
                now = stamp(path, os.stat(path))
                if now != file.stamp:
                    # The stamp is taken before the file is read, so that an edit made meanwhile shows next time.
                    file.stamp, restamped = settled(now), True
                    if now[0] != file.size or digest(path) != file.digest:
                        return f"{without_detours(path)} changed", False
            except (OSError, ValueError) as error:
                if file.size < 0 and isinstance(error, FileNotFoundError):
                    continue  # The file was missing then too, as a map's tileset may be.
                return f"{without_detours(path)} cannot be read", False
    return None, restamped


def _settings_digest(job: Job) -> bytes:
    return b"".join([_digest_of_settings(spec.settings) for spec in job.members + job.dependencies])


@cache
def _digest_of_settings(settings: Hashable) -> bytes:
    return _short_digest(repr(settings).encode())


def _context_digest(job: Job) -> bytes:
    """Hash what the plan found for the job. The paths are relative, so that the project may move with its cache."""
    first, *others = job.members
    if first.may_guess and not (first.atlases or first.uses or others or job.dependencies):
        return b""
    folder, specs = os.path.dirname(first.path) or ".", job.members + job.dependencies
    paths = [relative_prefix(os.path.dirname(spec.path), folder) + os.path.basename(spec.path) for spec in others]
    paths += [spec.path for spec in job.dependencies]
    uses = msgspec.msgpack.encode([(spec.uses, spec.may_guess) for spec in specs])
    return _short_digest(repr([paths, [spec.atlases for spec in specs]]).encode() + uses)


def _short_digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]
