"""Run folders: what a run is, and how it is written so that nothing is ever lost."""
