"""The colours that the cards' pictures and the viewer share."""

from colorsys import hsv_to_rgb

Color = tuple[int, int, int]

BACKGROUND = (30, 34, 43)
LABEL = (160, 169, 186)
INK = (12, 14, 20)
WHITE = (255, 255, 255)
MARKER = (254, 0, 254)
FAINT = (255, 70, 140)
CLAY = (186, 194, 212)  # Models are drawn in this colour, without their textures.
# The convex pieces of a frame's own shape take these colours in turn. They are all greens and blues.
PIECES = ((74, 240, 150), (70, 200, 255), (175, 245, 110), (30, 165, 135), (170, 235, 240), (60, 150, 220))
# Named shapes take these. They are all warm or violet, so that a named shape never looks like a piece.
NAMED = ((255, 212, 70), (190, 140, 255), (255, 84, 74), (255, 150, 60), (255, 205, 190), (185, 130, 80))


def shape_color(index: int) -> Color:
    """Return a different colour for each shape of a model. Hues are a golden angle apart, starting at green."""
    red, green, blue = hsv_to_rgb((0.41 + 0.618 * index) % 1, 0.69 - 0.1 * (index % 3), 240)
    return round(red), round(green), round(blue)


def tint(background: Color, color: Color) -> Color:
    """Return the background with a little of the colour mixed in."""
    red, green, blue = ((3 * under + over) // 4 for under, over in zip(background, color, strict=True))
    return red, green, blue
