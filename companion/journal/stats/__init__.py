"""Statistics and series."""
