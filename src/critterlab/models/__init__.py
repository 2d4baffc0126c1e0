"""Transformers that learn to be a world."""
