"""The Panel app: layout and wiring, and no mathematics."""
