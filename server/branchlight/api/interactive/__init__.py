"""One project that stays open while its files are edited: for an editor, and for a review."""
