"""Which mutants tests kill, and inputs that kill the others. See docs/mutation.md."""
