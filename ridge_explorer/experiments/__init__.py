"""The computations behind the lessons."""
