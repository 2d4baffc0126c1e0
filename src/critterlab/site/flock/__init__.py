"""The page of a flock's model, and the large flock."""
