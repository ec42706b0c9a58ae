"""`agent-hook`: answering the hook events of coding agents."""
