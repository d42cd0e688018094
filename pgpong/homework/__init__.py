"""Marking `tutorial/homework.py`, and training an agent with a student's answers."""
