"""Turns all the runs of a method into one formula, for both provers.

This package holds Java's order of evaluation, conversions and control flow. A prover subclasses `Statements`,
and says what it knows of the heap, calls, exceptions and loops: `proof/` leaves them free to show that a
branch is dead, and `equivalence/` makes them unknown functions that two revisions share.
"""
