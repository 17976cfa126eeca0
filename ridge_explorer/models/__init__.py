"""Test functions with known answers, and the demo airfoil's geometry."""
