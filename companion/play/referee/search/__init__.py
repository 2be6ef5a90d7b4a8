"""Reading one change of the table. `readings.rank` is the way in, and nothing here keeps state."""
