"""Reads a Maven build by asking the user's own Maven."""
