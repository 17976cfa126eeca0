"""Data, settings and results: the one workflow behind the app and the command line."""
