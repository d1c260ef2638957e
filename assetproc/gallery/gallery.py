"""index.html: a card for each asset, with the styles and scripts of page/ in one file that needs no network."""

import json
from importlib.resources import files
from string import Template

from assetproc.gallery.cards import Card, card_markup
from assetproc.gallery.style import NAMED, PIECES

_MARK = b'<meta name="generator" content="assetproc">'
_AT_ONCE = 60  # the other cards wait in a template, or a browser would lay thousands out while it parses them
_STYLES = "page", "list/cards", "viewer/viewer"
# A page on disk cannot import modules, so these share one scope. Each uses only those before it.
_SCRIPTS = (
    *("elements", "style", "bounds", "address", "list/list", "list/copying"),
    *("sprite/player", "sprite/layout", "sprite/painter", "sprite/scene"),
    *("viewer/loading", "viewer/stage", "viewer/gestures", "viewer/keys", "viewer/picture"),
    *("model/projection", "model/capsules", "model/raster", "model/surfaces", "model/lines", "model/scene"),
    *("viewer/viewer", "main"),
)


def gallery_page(cards: list[Card]) -> bytes:
    markup = list(map(card_markup, sorted(cards, key=_urgency)))
    failed = sum(card.has_failed for card in cards)
    page = Template(_read("index.html")).substitute(
        style="\n".join(_read(f"{name}.css") for name in _STYLES),
        colors=json.dumps({"PIECES": PIECES, "NAMED": NAMED}),
        script="\n".join(_read(f"{name}.js") for name in _SCRIPTS),
        failed=f'<button id="failed">{failed:,} failed</button>' if failed else "",
        cards="\n".join(markup[:_AT_ONCE]),
        more="\n".join(markup[_AT_ONCE:]),
    )
    return page.encode(errors="replace")


def is_gallery(data: bytes) -> bool:
    return _MARK in data[:512]


def _read(name: str) -> str:
    return files(__package__).joinpath(f"page/{name}").read_text("utf-8")


def _urgency(card: Card) -> tuple[int, float, str]:
    """Failures, then the loosest fit. Last come the assets that nothing collides with."""
    if card.has_failed or card.figures is None:
        return 0, 0, card.path
    return 1 if card.has_sidecar else 2, 2 if card.figures.fit is None else card.figures.fit, card.path
