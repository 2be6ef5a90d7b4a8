"""Before the first move: defaults, validation and deployment."""
