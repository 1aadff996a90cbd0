"""Branchlight. Every module here is internal; docs/interface.md lists what programs may rely on."""
