"""What a touch on the table means at each moment of a game."""
