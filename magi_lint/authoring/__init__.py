"""Writing records: probes, backfilled lines and skeletons."""
