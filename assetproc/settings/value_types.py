"""The types of value that settings take."""

from typing import Annotated, Literal

from msgspec import Meta


def takes(values: str) -> Meta:
    """Describe a type in words that complete "the setting takes ...", for the message about a bad value."""
    return Meta(description=values)


# The bounds also keep out TOML's nan and inf.
Number = Annotated[float, Meta(ge=-1e6, le=1e6)]
Fraction = Annotated[float, Meta(ge=-16, le=16)]
Share = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[float, Meta(gt=0, le=1e30)]
Position = Annotated[int, Meta(ge=0, le=2**40)]
Natural = Annotated[int, Meta(ge=1, le=2**40)]
Count = Annotated[int, Meta(ge=0, le=2**40), takes("a whole number, 0 or more")]
Switch = Annotated[bool, takes("true or false")]
Flag = Annotated[bool | None, takes("true or false")]
Quantity = Annotated[Annotated[float, Meta(ge=0, le=1e30)] | None, takes("a number, 0 or more")]
Bits = Annotated[Annotated[int, Meta(ge=0, lt=2**32)] | None, takes("a mask of up to 32 bits, such as 0b101")]
Color = Annotated[str, Meta(pattern=r"^(none|#[0-9a-fA-F]{6})\Z"), takes('a colour such as "#ff0000", or "none"')]
CountLimit = Annotated[Natural | Literal[False], takes("a whole number, 1 or more, or false for no limit")]
SizeLimit = Annotated[Positive | Literal[False], takes("a number above 0, or false for no limit")]
