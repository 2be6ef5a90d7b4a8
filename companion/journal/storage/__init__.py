"""The SQLite file and the photos beside it."""
