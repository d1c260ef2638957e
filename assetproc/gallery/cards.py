"""One asset's card, as HTML."""

import os
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from assetproc.diagnostics import Diagnostic, printable
from assetproc.files.sources import portable_name
from assetproc.gallery.figures import FAIR, TIGHT, Figures, percent

_WORTH_SAYING = 0.1  # a share of faint pixels; the smooth edge of any sprite has a few


class Tip(NamedTuple):
    """Advice, made ready to paste."""

    text: str
    rule: str = ""  # TOML
    where: str = ""  # the file that it goes in


class Card(NamedTuple):
    path: str  # from the root, with forward slashes
    kind: str
    has_sidecar: bool
    diagnostics: list[Diagnostic]
    picture: str | None = None  # its path from the page
    script: str | None = None  # likewise
    figures: Figures | None = None
    tips: tuple[Tip, ...] = ()

    @property
    def has_failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


def card_markup(card: Card) -> str:
    path = _text(portable_name(card.path))
    folder, slash, name = path.rpartition("/")
    figures = card.figures or Figures(summary="")
    data = {key: getattr(figures, key) for key in ("pieces", "vertices", "triangles", "faint")}
    data["script"] = card.script and quote(os.fsencode(card.script))
    attributes = "".join(f' data-{key}="{value}"' for key, value in data.items() if value)
    kinds = {card.kind: True, "troubled": card.diagnostics, "failed": card.has_failed, "advised": card.tips}
    picture = '<div class="picture">No picture</div>'
    if card.picture:
        address = quote(os.fsencode(card.picture))
        picture = f'<a class="picture" href="{address}"><img loading="lazy" src="{address}" alt="View {path}"></a>'
    notes = (f'<p class="{d.severity}"><b>{d.severity} {d.code}</b> {_text(d.message)}</p>' for d in card.diagnostics)
    return (
        f'<article class="{" ".join(kind for kind, holds in kinds.items() if holds)}"{attributes}>{picture}'
        f"<h2>{folder}{slash}<b>{name}</b></h2>{_figures(card.figures, card.has_sidecar) if card.figures else ''}"
        f"{''.join(notes)}{''.join(_tip(tip, path) for tip in card.tips)}</article>"
    )


def _figures(figures: Figures, has_sidecar: bool) -> str:
    summary = figures.summary + ("" if has_sidecar else ", no sidecar")
    if figures.loosest is not None:
        summary += f"; loosest: {figures.loosest}"
    fit = figures.fit
    grade = "none" if fit is None else "loose" if fit < FAIR else "fair" if fit < TIGHT else "tight"
    if figures.triangles is None:
        rating = "fit", "\N{EN DASH}" if fit is None else percent(fit)
    else:
        rating = "gap", "\N{EN DASH}" if figures.gap is None else f"{figures.gap:g}"
    terms = [(grade, *rating), ("", "pieces", f"{figures.pieces:,}"), ("", "vertices", f"{figures.vertices:,}")]
    if figures.triangles is not None:
        terms.append(("", "triangles", f"{figures.triangles:,}"))
    if figures.faint >= _WORTH_SAYING:
        terms.append(("faint", "faint", f"{figures.faint:.0%}"))
    listed = "".join(f'<div class="{style}"><dt>{term}</dt><dd>{value}</dd></div>' for style, term, value in terms)
    return f'<p class="summary">{_text(summary)}</p><dl>{listed}</dl>'


def _tip(tip: Tip, path: str) -> str:
    last_setting = escape(tip.rule.rpartition("\n")[2])  # it tells a card's buttons apart
    rule = f'<pre>{escape(tip.rule)}</pre><p class="where"><span>{_text(tip.where)}</span>'
    rule += f'<button class="copy" aria-label="Copy the rule for {path}: {last_setting}">Copy</button></p>'
    return f'<div class="advice"><p>{_text(tip.text)}</p>{rule if tip.rule else ""}</div>'


def _text(text: str) -> str:
    return escape(printable(text))
