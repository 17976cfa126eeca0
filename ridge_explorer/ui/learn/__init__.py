"""The Learn page: one module per lesson."""
