"""Finds inputs with Z3, and proves that none exists. `solver.SymbolicSolver` is the way in."""
