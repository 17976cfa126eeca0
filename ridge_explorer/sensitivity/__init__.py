"""Which inputs matter: Sobol indices, pairs, main effects and the subspace of a fitted model."""
