"""From labelled pixels to figures with a place and a kind."""
