"""Recording a probe, in its log and in the metrics file."""
