"""Play, written to a video file."""
