"""Step 1: from what the user typed to sources, each with the names that the command gives it."""
