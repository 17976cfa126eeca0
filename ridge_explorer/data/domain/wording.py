"""The assumed distribution of the inputs, in words."""

from collections.abc import Collection

from ridge_explorer.data.domain import Domain
from ridge_explorer.data.names import listing

_MOST_PAIRS = 3


def assumption(domain: Domain, unbounded: Collection[str]) -> str:
    """What a probability or a ranking assumes. `unbounded` names the inputs with no bounds."""
    joint, shown = domain.joint, dict(domain.joint.shown)
    derived, kinds = {tie.derived for tie in joint.ties}, dict[str, list[str]]()
    for k, name in enumerate(domain.names):
        if k not in derived:
            kinds.setdefault(_kind(domain, k, k in shown, name in unbounded), []).append(name)
    parts = [
        f"{listing(names, 5)} {'is' if len(names) == 1 else 'are'} {kind}"
        for kind, names in kinds.items()
    ]
    return " ".join(
        [f"This assumes that {'; '.join(parts)}.", _dependence(domain), ties(domain)]
    ).strip()


def ties(domain: Domain) -> str:
    """Which inputs follow from others, or nothing if none does."""
    names = domain.names
    return " ".join(
        f"{names[tie.derived]} follows from {listing([names[k] for k in tie.parents])}."
        for tie in domain.joint.ties
    )


def _kind(domain: Domain, position: int, shown: bool, unbounded: bool) -> str:
    density = domain.marginal(position)
    if density.discrete:
        return f"equally likely at each {'level' if density.levels else 'whole number'}"
    if shown:
        return f"{density.kind}, as the runs show"
    cut = "truncated " * (density.gaussian and (density.lower, density.upper) != (None, None))
    return "uniform over the runs' range" if unbounded else f"{cut}{density.kind}, as stated"


def _dependence(domain: Domain) -> str:
    joint, names = domain.joint, domain.names
    if not joint.correlations:
        return "They are independent." * (len(names) > 1 + len(joint.ties))
    strongest = sorted(joint.correlations, key=lambda pair: -abs(pair[2]))
    pairs = [f"{names[j]} with {names[k]} {value:.2f}" for j, k, value in strongest[:_MOST_PAIRS]]
    more = f", and {len(strongest) - len(pairs):,} weaker" * (len(strongest) > len(pairs))
    source = "as stated" if joint.stated else "as in the runs"
    return f"They are correlated {source}, by a Gaussian copula: {', '.join(pairs)}{more}."
