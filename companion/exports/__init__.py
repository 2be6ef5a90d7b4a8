"""Files that are made of the log's games and the kit's drawings."""
