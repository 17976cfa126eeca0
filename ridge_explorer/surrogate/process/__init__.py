"""The Gaussian process: its covariance, how its metric is learned, and its posterior."""
