"""Choosing and judging a model: the surrogate, its validation and its diagnostics."""
