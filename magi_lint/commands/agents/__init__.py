"""Coding agents: registering the hook, and answering its events."""
