"""Doc -> features -> score; training; agreement and fairness statistics."""
