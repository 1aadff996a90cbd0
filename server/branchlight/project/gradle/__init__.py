"""Reads a Gradle build by asking the user's own Gradle."""
