"""The figures of the Design page."""
