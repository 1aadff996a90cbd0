"""The project around a file: JDK, build tool, class paths, conventions and settings."""
