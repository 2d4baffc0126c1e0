"""Settings x seeds: the design of a study, the pools that run its jobs, and its statistics."""
