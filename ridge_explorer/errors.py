"""The exceptions whose text is meant for users."""


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause, and nothing has changed.

    Examples
    --------
    >>> import ridge_explorer as rx
    >>> try:
    ...     rx.active_subspace([1.0, 2.0])
    ... except rx.InputError as error:
    ...     print(error)
    gradients must have shape (runs, inputs), not (2,).
    """


class TooFewRuns(InputError):
    """The model asked for needs more runs than there are."""


class Cancelled(Exception):
    """The user stopped the work."""
