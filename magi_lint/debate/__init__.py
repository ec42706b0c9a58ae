"""Records of a three-round debate between models."""
