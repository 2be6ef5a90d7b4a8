"""The set-up steps about players and their armies."""
