"""The data of a game (set-up, state, verdicts), and the reducer that applies events to it."""
