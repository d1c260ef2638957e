"""Writes index.html. It holds the cards and all the styles and scripts of page/, so it needs no network."""

import json
from pathlib import Path
from string import Template

from assetproc.gallery import colors
from assetproc.gallery.cards import Card, card_html
from assetproc.kinds import KINDS

_PAGE = Path(__file__).with_name("page")
_MARK = b'<meta name="generator" content="assetproc">'
_FIRST_CARDS = 60  # The other cards go in a <template>, or the browser would lay out thousands while it loads them.


def gallery_page(cards: list[Card]) -> bytes:
    html = list(map(card_html, sorted(cards, key=_rank)))
    failed = sum(card.has_failed for card in cards)
    page = Template((_PAGE / "index.html").read_text("utf-8")).substitute(
        style=_joined("*.css", "*/*.css"),
        colors=json.dumps({name: value for name, value in vars(colors).items() if name.isupper()}),
        # A page on disk cannot import modules, so the scripts share one scope. main.js starts the page, and comes last.
        script=_joined("common/*.js", "list/*.js", "viewer/*.js", "scenes/*/*.js", "main.js"),
        kinds="".join(f'<option value="{kind}">{kind.capitalize()}s</option>' for kind in KINDS),
        failed=f'<button id="failed">{failed:,} failed</button>' if failed else "",
        cards="\n".join(html[:_FIRST_CARDS]),
        more="\n".join(html[_FIRST_CARDS:]),
    )
    return page.encode(errors="replace")


def is_gallery(data: bytes) -> bool:
    return _MARK in data[:512]


def _joined(*globs: str) -> str:
    return "\n".join(path.read_text("utf-8") for glob in globs for path in sorted(_PAGE.glob(glob)))


def _rank(card: Card) -> tuple[float, str]:
    """Put the failures first, then the loosest fits, then unrated assets, and last the assets with no sidecar."""
    if card.has_failed or not card.picture:
        return -1, card.path
    return (2 if card.figures.fit is None else card.figures.fit) + (0 if card.has_sidecar else 3), card.path
