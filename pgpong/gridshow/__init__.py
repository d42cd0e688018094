"""The gridworld's table, shown as it fills in."""
