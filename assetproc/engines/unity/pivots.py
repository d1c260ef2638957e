"""The pivots that Unity's sprite alignments stand for."""

# The keys are the values of Unity's SpriteAlignment, apart from 9, which means a custom pivot.
# Each pivot is in fractions of the sprite's size, from its top-left corner.
ALIGNMENTS: dict[str, tuple[float, float]] = {
    "0": (0.5, 0.5),
    "1": (0, 0),
    "2": (0.5, 0),
    "3": (1, 0),
    "4": (0, 0.5),
    "5": (1, 0.5),
    "6": (0, 1),
    "7": (0.5, 1),
    "8": (1, 1),
}
