"""Reads what documentation promises, and holds the code to it. See docs/oracles.md."""
