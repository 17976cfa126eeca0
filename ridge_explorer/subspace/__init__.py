"""Active subspaces: estimators, their bootstrap, and the choice of dimension."""
