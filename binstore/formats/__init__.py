"""Files in, rows out. The readers know nothing of the database."""
