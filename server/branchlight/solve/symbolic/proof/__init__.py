"""Proves that no input takes a branch.

Nothing here may use a bound, a guess or a value from a run: whatever is not known exactly is left free.
"""
