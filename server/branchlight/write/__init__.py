"""Turning witnesses into verified JUnit tests."""
