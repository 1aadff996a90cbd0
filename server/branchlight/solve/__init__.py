"""Finding inputs that take a branch."""
