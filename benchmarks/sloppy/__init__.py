"""Self-played games, carried out by careless hands and shown to the referee with no pictures."""
