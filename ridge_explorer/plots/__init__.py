"""Results in, figures out. The app, the report and notebooks draw with the same code."""
