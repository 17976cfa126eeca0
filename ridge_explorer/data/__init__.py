"""Reading tables, column roles, densities, physical and normalised units."""
