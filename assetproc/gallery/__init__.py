"""The gallery that `preview` writes: a page with a card for each asset, and a viewer that opens from a card.

Each kind of asset has a package here, whose `preview` function `drawing.py` calls. The page's own code is in page/.
"""
