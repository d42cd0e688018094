"""Reading and checking what users ask for, before any work starts."""
