"""Makes the two networks that read dice, from dice of our own drawing."""
