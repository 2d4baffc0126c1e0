"""Search for brains: strategies, the loop that runs them, and the choice of a champion."""
