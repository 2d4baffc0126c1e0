"""Worlds, brains, and the programs that run one in the other."""
