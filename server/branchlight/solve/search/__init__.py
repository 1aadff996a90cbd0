"""Guided search: candidates are bred here and judged on the JVM."""
