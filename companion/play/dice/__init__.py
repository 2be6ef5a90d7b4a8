"""Real dice: whose they are, what they mean in the game, and putting a misread one right."""
