"""What a run tells while it goes."""


class Progress:
    """Hears how a run is going. This one says nothing, and the terminal's overrides it."""

    is_verbose = False  # Explanations that take work to prepare are left out unless this is set.

    def advance(self, done: int, total: int) -> None:
        """Called before slow work starts, and as each piece of it ends."""

    def explain(self, path: str, what: str) -> None:
        """Why an asset was measured, or a file written or removed."""

    def alert(self, path: str, what: str) -> None:
        """What the user should hear unasked, though it is no fault: that an asset is taking long."""
