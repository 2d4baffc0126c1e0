"""The page of an evolution run."""
