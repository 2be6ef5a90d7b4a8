"""A game in plain words."""
