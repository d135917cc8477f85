"""Step 5: refusing what cannot be right, and noting what may not be."""
