"""Atoms, voices, probes and the verdict table, in a log or in an ADR."""
