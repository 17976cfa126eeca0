"""Arrays in, arrays out: subspace geometry, polynomials, splits and quadrature."""
