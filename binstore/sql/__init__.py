"""Users' own SQL, and the metrics as functions in it."""
