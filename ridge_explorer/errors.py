"""The exceptions whose text is meant for users."""


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause."""


class TooFewRuns(InputError):
    """The model asked for needs more runs than there are."""


class Cancelled(Exception):
    """The user stopped the work."""
