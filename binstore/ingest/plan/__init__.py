"""Step 3: deciding what is added, replaced, kept and removed. It touches no database."""
