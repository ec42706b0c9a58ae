"""Runs rules; owns severity, waivers, the baseline, order and the cache. It knows no kind of record."""
