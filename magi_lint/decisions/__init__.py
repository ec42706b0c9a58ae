"""One view of every kind of decision: list, search, why, graphs and figures."""
