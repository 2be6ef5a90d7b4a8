"""Reading ordinary six-sided dice: one small network spots them, and another reads each top face."""
