"""What is on disk: checkpoints and their formats, 2016 files, a run's folder and history."""
