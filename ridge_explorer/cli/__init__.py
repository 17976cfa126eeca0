"""The `ridge-explorer` command: it parses arguments and prints."""
