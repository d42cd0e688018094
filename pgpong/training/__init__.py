"""What stands around the loop: starting and resuming, workers, the budget, progress."""
