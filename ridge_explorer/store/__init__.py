"""The studies that the app keeps on disk, in one SQLite file."""
