from numpy.exceptions import TooHardError


class LayoutError(ValueError):
    """A rejected argument. `code` names the cause, such as "needs_copy"."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[0])


class LayoutIndexError(LayoutError, IndexError):
    """A LayoutError with the code "bad_axis" or "out_of_bounds"."""


class UndecidedError(TooHardError):
    """An overlap query that was undecided when its budget ran out."""
