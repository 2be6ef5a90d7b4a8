"""From settled tables to commands, calls and questions.

For figures, `search.readings.rank` is the core: a pure function from stories and a table to ranked stories. `history`
runs it table after table, `doubts` words what is unsure, and `figures` keeps the record in step with the likeliest
story. `tiles` does the same job for a Dizzy Dancing board.
"""
