"""The emulator, and how a game ended."""
