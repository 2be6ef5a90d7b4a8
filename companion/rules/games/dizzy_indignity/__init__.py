"""What the `dice` and `throws` switches add to Indignity."""
