"""What videos and windows show: the court, and what the agent makes of it."""
