"""Recognising the columns that hold gradients."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.gradient_check import check_gradients
from ridge_explorer.data.guessing.evidence import block, block_label
from ridge_explorer.data.names import Lookup
from ridge_explorer.data.table import Table

_WORD = r"grad(?:ient)?s?|sens(?:itivity)?|deriv(?:ative)?s?|jac(?:obian)?|adj(?:oint)?"
_PREFIX = re.compile(rf"(?:{_WORD}|[d∂∇g])[_ .:]?", re.IGNORECASE)
_SUFFIX = re.compile(rf"[_ .](?:{_WORD})$", re.IGNORECASE)
_BY = re.compile(r"\s?/\s?[d∂]?_?|_?wrt_?|_?[d∂]_?|[_ .:\[(]")
_QUOTIENT = re.compile(r"[d∂](.+?)\s?[/_]\s?[d∂](.+)")
_NUMBERED = re.compile(r"(.*?)[_ \[(]?\d+[\])]?")
_LABEL = re.compile(rf"(?<![a-z])({_WORD}|d[fy](_?dx)?)(?![a-z])")


@dataclass(frozen=True)
class Family:
    """Columns named alike. `inputs` is None where only their order pairs them with inputs."""

    columns: list[str]
    output: str | None
    inputs: list[str] | None
    certain: bool


def named_families(names: Sequence[str]) -> list[Family]:
    """Columns named after other columns: dDrag/dspan, dDrag_dspan, dspan, grad_span."""
    find = Lookup(names)
    groups: dict[str, dict[str, str]] = {}
    for name in names:
        if pair := next(_readings(name, find), None):
            groups.setdefault(pair[0], {})[name] = pair[1]
    return [
        Family(
            list(members),
            find(of),
            list(members.values()),
            certain=all(_QUOTIENT.fullmatch(n) or _LABEL.search(n.lower()) for n in members)
            or bool(find(of)),
        )
        for of, members in groups.items()
        if len(set(members.values())) == len(members)
    ]


def numbered_families(table: Table, names: Sequence[str]) -> list[Family]:
    """Numbered columns like ddrag01, ddrag02, … and files or arrays named for gradients."""
    find = Lookup(names)
    several = len({block(table[name]) for name in names}) > 1
    groups: dict[tuple[str, str], list[str]] = {}
    for name in names:
        column = table[name]
        if several and is_gradient_label(block_label(column)) and not column.named:
            groups.setdefault((column.source, block_label(column)), []).append(name)
        elif (match := _NUMBERED.fullmatch(name[:200])) and _PREFIX.match(match[1]):
            groups.setdefault((column.source, match[1]), []).append(name)
    families = []
    for (_, stem), members in groups.items():
        rest = re.sub(r"[/_]?d?x$", "", _PREFIX.sub("", stem, count=1))
        output = find(rest) or find(_PREFIX.sub("", stem, count=1))
        certain = bool(output) or is_gradient_label(stem)
        if certain or len(rest) < 2:
            families.append(Family(members, output, None, certain))
    return families


def is_gradient_label(label: str) -> bool:
    return bool(_LABEL.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", label).lower()))


def lone_inputs(table: Table, names: Sequence[str]) -> list[str] | None:
    """Names for the inputs, if every one of these columns is a gradient."""
    quotients = [match for name in names if (match := _QUOTIENT.fullmatch(name[:200]))]
    if len(quotients) == len(names) and len({match[1] for match in quotients}) == 1:
        return [match[2] for match in quotients]
    blocks = {block(table[name]) for name in names}
    numbered = len({re.sub(r"\d+", "", name) for name in names}) == 1
    labelled = numbered and len(blocks) == 1 and any(map(is_gradient_label, blocks.pop()))
    if labelled or all(map(is_gradient_label, names)):
        return [f"x{k}" for k in range(1, len(names) + 1)]
    return None


def values_confirm(
    table: Table, inputs: Sequence[str], output: str, columns: Sequence[str]
) -> bool:
    """Whether these columns behave as the output's gradient, in either unit."""
    rows = np.random.default_rng(0).permutation(table.n_rows)[:300]
    data = table.matrix([*inputs, output, *columns], rows)
    data = data[(np.abs(data) <= limits.MAGNITUDE).all(axis=1)]
    if not len(data):
        return False
    x, values, gradients = np.split(data, [len(inputs), len(inputs) + 1], axis=1)
    half = np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0) / 2, 1.0)
    points, jacobian = (x - x[0]) / half, np.broadcast_to(half, x.shape)
    return check_gradients(points, values[:, 0], gradients, jacobian).confirmed


def _readings(name: str, find: Lookup) -> Iterator[tuple[str, str]]:
    """Each way to read a name as the derivative of something by another column."""
    if len(name) > 200:
        return
    bodies = [name[match.end() :] for match in [_PREFIX.match(name)] if match]
    bodies += [name[: match.start()] for match in [_SUFFIX.search(name)] if match]
    for body in bodies:
        cuts = [
            (body[:k], body[m.end() :]) for k in range(1, len(body)) if (m := _BY.match(body, k))
        ]
        cuts.sort(key=lambda cut: find(cut[0]) is None)
        for of, by in [("", body), *cuts]:
            if (found := find(by) or find(by.rstrip("])"))) and found != name:
                yield of, found
