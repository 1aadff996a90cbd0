"""Java source: text, parsing, control flow and branches. Knows no JVM, Z3 or LSP."""
