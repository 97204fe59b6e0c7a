"""A factor graph over spans, searched by MCMC. It needs no torch."""
