"""The one error that bad input raises."""


class MdlError(Exception):
    """The job cannot be done with this input. The message is written for the user."""

    code = "refused"
    """For programs, which must not depend on the wording."""

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.offset = offset
        """The byte of the text that is at fault, where that is not yet part of the message."""
