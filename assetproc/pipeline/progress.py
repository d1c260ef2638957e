"""How a command reports its progress while it runs."""


class Progress:
    """Receives the messages of a run. This base class ignores them, and the terminal's subclass prints them."""

    is_verbose = False  # Explanations that take work to prepare are left out unless this is set.

    def advance(self, done: int, total: int) -> None:
        """Move the progress bar. This is called before slow work starts, and as each piece of it ends."""

    def tell(self, path: str, what: str) -> None:
        """Report a result that the summary does not show, such as how many tiles were changed."""

    def explain(self, path: str, what: str) -> None:
        """Say, under -v, why an asset was measured or why a file was written or removed."""

    def alert(self, path: str, what: str) -> None:
        """Say something that is not an error but should be seen at once, such as that an asset is taking long."""
