"""MAGI logs."""
