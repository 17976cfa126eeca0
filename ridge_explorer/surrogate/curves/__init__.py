"""The surrogate of an output that is a curve: its modes share one Gaussian process."""
