"""The days on which the protocol brought in what our rules ask for."""

#: The mode, the probe with its verdict table, and the end of Reflection.
PROBES = "2026-07-05"
#: Read and write state, and the duty to log each probe.
STATE_AND_METRICS = "2026-09-05"
