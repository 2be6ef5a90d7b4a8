"""Serial lights and dice in a game."""
