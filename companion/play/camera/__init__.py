"""Running vision for a game: the frame loop, and what drives it in the app, in `watch` and in a replay."""
