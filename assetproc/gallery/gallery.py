"""Writes index.html. It holds the cards and all the styles and scripts of page/, so it needs no network."""

import json
from collections.abc import Sequence
from pathlib import Path
from string import Template

from assetproc.diagnostics import Diagnostic
from assetproc.gallery import colors
from assetproc.gallery.cards import Card, card_html, diagnostic_html
from assetproc.kinds import KINDS

_PAGE = Path(__file__).with_name("page")
_MARK = b'<meta name="generator" content="assetproc">'
_FIRST_CARDS = 60  # The other cards go in a <template>, or the browser would lay out thousands while it loads them.


def gallery_page(cards: list[Card], diagnostics: Sequence[Diagnostic] = ()) -> bytes:
    """Return the page. `diagnostics` are the warnings and errors that belong to no card."""
    html = list(map(card_html, sorted(cards, key=lambda card: (card.rank, card.path))))
    failed = sum(card.has_failed for card in cards)
    page = Template((_PAGE / "index.html").read_text("utf-8")).substitute(
        style=_joined("*.css", "*/*.css"),
        colors=json.dumps({name: value for name, value in vars(colors).items() if name.isupper()}),
        # A page on disk cannot import modules, so the scripts share one scope. main.js starts the page, and comes last.
        script=_joined("common/*.js", "list/*.js", "viewer/*.js", "scenes/*/*.js", "main.js"),
        kinds="".join(f'<option value="{kind}">{kind.capitalize()}s</option>' for kind in KINDS),
        failed=f'<button id="failed">{failed:,} failed</button>' if failed else "",
        diagnostics="".join(diagnostic_html(diagnostic, with_path=True) for diagnostic in diagnostics),
        cards="\n".join(html[:_FIRST_CARDS]),
        more="\n".join(html[_FIRST_CARDS:]),
    )
    return page.encode(errors="replace")


def is_gallery(data: bytes) -> bool:
    return _MARK in data[:512]


def _joined(*globs: str) -> str:
    return "\n".join(path.read_text("utf-8") for glob in globs for path in sorted(_PAGE.glob(glob)))
