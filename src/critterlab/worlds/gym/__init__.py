"""Gymnasium, both ways: its environments as arenas, and our worlds as its environments."""
