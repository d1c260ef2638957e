"""Writes one asset's card as HTML."""

import os
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from assetproc.diagnostics import Diagnostic, printable
from assetproc.files.sources import portable_name
from assetproc.gallery.figures import FAIR, TIGHT, Figures

_MIN_FAINT_SHOWN = 0.1  # Any smooth edge has a few faint pixels, so a smaller share is not worth showing.


class Tip(NamedTuple):
    """A piece of advice, with its rule ready to paste."""

    text: str
    rule: str = ""  # In TOML.
    where: str = ""  # This tells the user which file to paste the rule into.


class Card(NamedTuple):
    path: str  # The asset's path from the root, with forward slashes.
    kind: str
    has_sidecar: bool
    diagnostics: list[Diagnostic]
    picture: str | None = None  # The picture's path from the page.
    script: str | None = None  # The path of the viewer's data from the page.
    figures: Figures = Figures(summary="")
    tips: tuple[Tip, ...] = ()

    @property
    def has_failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)

    @property
    def rank(self) -> float:
        """Return the card's sort key. Failures come first, then the loosest fits, then unrated assets and scenery."""
        if self.has_failed or not self.picture:
            return -1
        return (2 if self.figures.fit is None else self.figures.fit) + (0 if self.has_sidecar else 3)


def card_html(card: Card) -> str:
    """Return the card's element. The page filters by its classes, and sorts by its data attributes."""
    path, figures = _escaped(portable_name(card.path)), card.figures
    folder, slash, name = path.rpartition("/")
    classes = {card.kind: True, "troubled": card.diagnostics, "failed": card.has_failed, "advised": card.tips}
    script = card.script and _url(card.script, figures)
    data = {**figures.counts, "faint": figures.faint, "rank": card.rank, "script": script}
    attributes = "".join(f' data-{key}="{value}"' for key, value in data.items() if value)
    picture = '<div class="picture">No picture</div>'
    if card.picture:
        url = _url(card.picture, figures)
        picture = f'<a class="picture" href="{url}"><img loading="lazy" src="{url}" alt="View {path}"></a>'
    notes = [*map(diagnostic_html, card.diagnostics), *(_tip_html(tip, path) for tip in card.tips)]
    return (
        f'<article class="{" ".join(key for key, applies in classes.items() if applies)}"{attributes}>{picture}'
        f"<h2>{folder}{slash}<b>{name}</b></h2>{_figures_html(figures, card.has_sidecar) if card.picture else ''}"
        f"{''.join(notes)}</article>"
    )


def diagnostic_html(diagnostic: Diagnostic, with_path: bool = False) -> str:
    text = _escaped(f"{diagnostic.path}: {diagnostic.message}" if with_path else diagnostic.message)
    return f'<p class="{diagnostic.severity}"><b>{diagnostic.severity} {diagnostic.code}</b> {text}</p>'


def _figures_html(figures: Figures, has_sidecar: bool) -> str:
    summary, fit = _escaped(figures.summary) + ("" if has_sidecar else ", no sidecar"), figures.fit
    legend = "".join(f'<li style="color: rgb{color}">{_escaped(name)}</li>' for name, color in figures.legend.items())
    terms = [("", name, f"{count:,}") for name, count in figures.counts.items()]
    if fit is not None and figures.rating:
        terms.insert(0, ("loose" if fit < FAIR else "fair" if fit < TIGHT else "tight", *figures.rating))
    if figures.faint >= _MIN_FAINT_SHOWN:
        terms.append(("faint", "faint", f"{figures.faint:.0%}"))
    listed = "".join(f'<div class="{style}"><dt>{name}</dt><dd>{value}</dd></div>' for style, name, value in terms)
    return f'<p class="summary">{summary}</p>' + (legend and f'<ul class="legend">{legend}</ul>') + f"<dl>{listed}</dl>"


def _tip_html(tip: Tip, path: str) -> str:
    last_setting = escape(tip.rule.rpartition("\n")[2])  # A screen reader tells a card's two buttons apart by this.
    rule = f'<pre>{escape(tip.rule)}</pre><p class="where"><span>{_escaped(tip.where)}</span>'
    rule += f'<button class="copy" aria-label="Copy the rule for {path}: {last_setting}">Copy</button></p>'
    return f'<div class="advice"><p>{_escaped(tip.text)}</p>{rule if tip.rule else ""}</div>'


def _url(path: str, figures: Figures) -> str:
    return f"{quote(os.fsencode(path))}?v={figures.version}"


def _escaped(text: str) -> str:
    return escape(printable(text))
