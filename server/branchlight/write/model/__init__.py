"""Tests whose expectation, words or set-up come from a language model. See docs/model.md."""
