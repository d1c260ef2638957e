"""Tells by its name whether an Aseprite layer or slice is a collision shape."""

import re

_SENSOR_WORDS = ("hitbox", "hurtbox")
_BODY_WORDS = ("collision", "collider")
_SHAPE_WORDS = (*_SENSOR_WORDS, "pushbox", *_BODY_WORDS)


def is_named_as_shape(name: str) -> bool:
    return (name.startswith("@") and name != "@") or letters_of(name).startswith(_SHAPE_WORDS)


def is_named_as_body(name: str) -> bool:
    """Return whether the shape is the sprite's solid part, which takes the place of the shape around its art."""
    return letters_of(name).startswith(_BODY_WORDS)


def is_named_as_sensor(name: str) -> bool:
    return letters_of(name).startswith(_SENSOR_WORDS)


def letters_of(name: str) -> str:
    """Return the name in lower case and without separators, so that "Hit Box" and "hit_box" are equal."""
    return re.sub(r"[\W_]", "", name.lower())
