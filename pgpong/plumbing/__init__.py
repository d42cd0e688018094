"""What the lesson runs on: the emulator, worker processes, files and the command line."""
