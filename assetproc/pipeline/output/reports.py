"""Writes a run's report in the forms that CI systems read."""

import json
import os
import re
from collections import Counter, defaultdict

import msgspec

from assetproc.diagnostics import Diagnostic, printable
from assetproc.files.paths import relative_path
from assetproc.files.writing import write_marked
from assetproc.pipeline.results import Report
from assetproc.project.request import ReportForm

# A later run may replace a file that matches this: the start of our JSON or JUnit, or diagnostics followed by the
# summary.
_MARK = re.compile(
    rb'\{\s*"summary": \{\s*"assets"|<\?xml.*\s*<testsuites name="assetproc"'
    rb"|(?:(?>::|.*: (?:error|warning) [a-z-]+: ).*\n)*assetproc: \d+ assets?\b.*\n\Z"
)


def render(form: ReportForm, report: Report, assets: list[str], strict: bool) -> str:
    """Return the report as text. Only JUnit uses the assets' paths, and whether the run is strict."""
    if form == "junit":
        return _junit(report, assets, strict)
    return {"text": _text, "json": _json, "github": _github}[form](report)


def write_report(path: str, form: ReportForm, report: Report, assets: list[str], strict: bool) -> list[Diagnostic]:
    return write_marked(path, render(form, report, assets, strict).encode(), lambda old: bool(_MARK.match(old)))


def summary_line(report: Report) -> str:
    counts = msgspec.structs.asdict(report.summary)
    total = counted(counts.pop("assets"), "asset")
    severities = Counter(diagnostic.severity for diagnostic in report.diagnostics)
    work = ", ".join([total, *(f"{count} {name}" for name, count in counts.items() if count)])
    problems = ", ".join(counted(count, severity) for severity, count in sorted(severities.items()))
    return f"assetproc: {work}; {problems}" if problems else f"assetproc: {work}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _text(report: Report) -> str:
    return "".join(f"{line}\n" for line in (*report.diagnostics, summary_line(report)))


def _json(report: Report) -> str:
    diagnostics = [msgspec.structs.asdict(diagnostic) for diagnostic in report.diagnostics]
    return json.dumps({"summary": msgspec.structs.asdict(report.summary), "diagnostics": diagnostics}, indent=2) + "\n"


def _github(report: Report) -> str:
    def annotation(diagnostic: Diagnostic) -> str:
        file = _percent_encoded(_from_repository_root(diagnostic.path), "%\r\n:,")
        message = _percent_encoded(diagnostic.message, "%\r\n")
        return f"::{diagnostic.severity} file={file},title={diagnostic.code}::{message}\n"

    return "".join(map(annotation, report.diagnostics)) + summary_line(report) + "\n"


def _percent_encoded(text: str, characters: str) -> str:
    return printable(text.translate({ord(character): f"%{ord(character):02X}" for character in characters}))


def _from_repository_root(path: str) -> str:
    """Return the path as GitHub needs it in order to show an annotation beside the file."""
    roots = _repository_around("."), _repository_around(os.path.dirname(path)), os.environ.get("GITHUB_WORKSPACE")
    inside = (relative_path(path, root) for root in roots if root)
    return next((relative or "." for relative in inside if relative is not None), path.replace(os.sep, "/"))


def _repository_around(folder: str) -> str | None:
    folder, child = os.path.abspath(folder), None
    while folder != child:
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder, child = os.path.dirname(folder), folder
    return None


def _junit(report: Report, assets: list[str], strict: bool) -> str:
    """Return a test case for each asset, and for each other file that has a diagnostic."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    by_path: dict[str, list[Diagnostic]] = defaultdict(list, {path: [] for path in assets})
    for diagnostic in report.diagnostics:
        by_path[diagnostic.path].append(diagnostic)
    suites = Element("testsuites", name="assetproc")
    suite = SubElement(suites, "testsuite", name="assetproc", tests=str(len(by_path)))
    for path, diagnostics in sorted(by_path.items()):
        case = SubElement(suite, "testcase", classname="assetproc", name=printable(path), file=printable(path))
        failing = [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error" or strict]
        lines = "\n".join(map(str, diagnostics))
        if failing:
            SubElement(case, "failure", type=str(failing[0].code), message=printable(failing[0].message)).text = lines
        elif diagnostics:
            SubElement(case, "system-out").text = lines
    suite.set("failures", str(len(suite.findall("testcase/failure"))))
    indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(suites, encoding="unicode") + "\n"
