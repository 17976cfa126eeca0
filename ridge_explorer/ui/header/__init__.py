"""The header's buttons, and the panels that they open over any page."""
