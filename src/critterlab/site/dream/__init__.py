"""The page of a dream."""
