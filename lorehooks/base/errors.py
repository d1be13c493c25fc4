"""The one failure that users are shown."""


class LoreError(Exception):
    """Something could not be done: exit status 2, with the cause and the remedy."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
