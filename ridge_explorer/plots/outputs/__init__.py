"""Figures of several outputs at once, and of outputs that are curves."""
