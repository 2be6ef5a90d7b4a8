"""A game told turn by turn: the battle report and the replay."""
