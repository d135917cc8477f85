"""Step 2: from sources to pending binnings and their rows. Unchanged sources are skipped."""
