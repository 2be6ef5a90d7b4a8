"""From settled tables to commands, calls and questions.

`model` holds every probability. `search.ranking.rank` is the core: a pure function from hypotheses and an observation
to ranked hypotheses. `beam` runs it table after table, `policy` says when to ask, `wording` says how, and `figures`
keeps the record in step with the likeliest hypothesis. `tiles` does that job for a Dizzy Dancing board.
"""
