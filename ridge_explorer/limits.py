"""The sizes past which input is refused. Each is above what a real study needs."""

from ridge_explorer.errors import InputError

FILE_BYTES = 1 << 30
UNPACKED_BYTES = 2 << 30
MANIFEST_BYTES = 1 << 28
ROWS = 2_000_000
COLUMNS = 20_000
CELLS = 100_000_000
INPUTS = 5_000
CURVE_INPUTS = 300
LEVELS = 50
CORRELATED = 200
MAGNITUDE = 1e152
DEGREE = 12
TERMS = 3_000
ITERATIONS = 1_000
REPLICATES = 10_000
SEED = 2**32 - 1
DESIGNS = 200
CONSTRAINTS = 6
YIELD = 0.999999
JOBS = 400
FIT_MEGABYTES = 300
STORED_STUDIES = 500
STORED_MEGABYTES = 4_000
UNDO_STEPS = 100
TITLE_CHARACTERS = 200
NOTE_CHARACTERS = 100_000


def at_most(amount: float, limit: float, what: str) -> None:
    """Refuse an `amount` of `what` (a plural noun phrase) that is past its limit."""
    if amount > limit:
        raise InputError(f"Too many {what}: {amount:,.0f}, and the limit is {limit:,.0f}.")


def whole_number(value: object, lowest: int, highest: int, what: str) -> int:
    """`value` as an int, refused unless it is a whole number in the inclusive range."""
    if hasattr(value, "__index__") and lowest <= value.__index__() <= highest:
        return int(value.__index__())
    raise InputError(f"{what} must be a whole number from {lowest:,} to {highest:,}, not {value}.")
