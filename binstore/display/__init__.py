"""Results as text, for the terminal, papers and the page."""
