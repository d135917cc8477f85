"""Step 4: carrying out a plan."""
