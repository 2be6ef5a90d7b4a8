"""Finding hands and measuring the index finger."""
