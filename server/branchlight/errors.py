"""The errors that a user sees."""


class UserError(Exception):
    """Something that the user can mend. Shown as one message, never as a stack trace."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy
