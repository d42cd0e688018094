"""Play in a window: watching, and playing against an agent."""
