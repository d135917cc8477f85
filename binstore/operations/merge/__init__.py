"""Joining databases."""
