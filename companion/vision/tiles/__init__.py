"""Reading Dizzy Dancing's printed board."""
