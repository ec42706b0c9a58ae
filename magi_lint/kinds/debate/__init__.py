"""Debate records."""
