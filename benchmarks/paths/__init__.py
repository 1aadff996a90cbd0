"""How well whole paths are followed and classified, and how long a warm solve takes."""
