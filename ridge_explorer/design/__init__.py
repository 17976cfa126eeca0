"""Questions put to fitted surrogates, in normalised inputs: what if, how, what is best."""
