"""The player's data folder, and the small files in it."""
