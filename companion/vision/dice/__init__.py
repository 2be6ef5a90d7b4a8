"""Reading ordinary six-sided dice: one small network spots them, and two others must agree on each top face."""
