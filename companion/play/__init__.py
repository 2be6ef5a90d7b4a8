"""A game in progress: intents go in, and snapshots come out."""
