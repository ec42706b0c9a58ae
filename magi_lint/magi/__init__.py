"""MAGI logs, and the metrics file that belongs with them."""
