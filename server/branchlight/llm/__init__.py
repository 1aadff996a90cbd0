"""Asking a language model: the client, its prompts, its cost and its cache. Knows no Java."""
