"""`magi-lint probe`: recording probes, opt-outs and rulings in a log and in the metrics file."""
