"""The colours that the cards' pictures and the viewer share."""

Color = tuple[int, int, int]

BACKGROUND = (30, 34, 43)
LABEL = (160, 169, 186)
INK = (12, 14, 20)
WHITE = (255, 255, 255)
MARKER = (254, 0, 254)
FAINT = (255, 70, 140)
CLAY = (186, 194, 212)  # Models are drawn in this colour, without their textures.
# A shape's convex pieces take these colours in turn, so that neighbours differ.
PIECES = ((74, 240, 150), (70, 200, 255), (255, 212, 70), (180, 150, 255), (255, 150, 80), (200, 245, 90))
# A sprite's named shapes take these.
NAMED = ((70, 200, 255), (255, 212, 70), (255, 84, 74), (180, 150, 255), (255, 150, 80), (200, 245, 90))


def tint(background: Color, color: Color) -> Color:
    """Return the background with a little of the colour mixed in."""
    red, green, blue = ((3 * under + over) // 4 for under, over in zip(background, color, strict=True))
    return red, green, blue
