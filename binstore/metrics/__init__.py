"""Counts in, numbers out: pure functions that touch no database or file."""
