"""`companion games`: the log."""
