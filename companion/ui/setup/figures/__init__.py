"""One figure at set-up: its face, its name and its kind."""
