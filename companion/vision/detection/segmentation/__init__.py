"""Which pixels differ from the bare table, and what they show."""
