"""Polynomial ridge functions and their two fitters."""
