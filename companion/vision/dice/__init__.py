"""Reading ordinary six-sided dice: one small network spots them, another reads them, and their pips must agree."""
