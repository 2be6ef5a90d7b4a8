"""Finding figures with no fitted table. Only `scan` uses this."""
