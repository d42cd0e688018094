"""Errors, atomic files, signals, worker processes and the clock. Nothing here knows of Pong."""
