"""The ridge error R(α), and the bounds of the theorems."""
