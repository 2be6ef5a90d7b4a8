"""Backups, and recovering games from a damaged file."""
