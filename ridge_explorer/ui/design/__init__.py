"""The Design page: one view for each question of a design review."""
