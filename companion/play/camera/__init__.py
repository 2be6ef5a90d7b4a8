"""Running vision for a game or for set-up."""
