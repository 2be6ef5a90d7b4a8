"""What the camera does before a game: it fits the table, measures fingers and reads the deployment."""
