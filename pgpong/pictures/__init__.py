"""The window, videos, plots and the report."""
