"""Q-learning with a table, in a world small enough to see all of it."""
