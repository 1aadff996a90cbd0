"""The solver that asks a language model, and has the JVM check what it says. See docs/model.md."""
