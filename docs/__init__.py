"""The manual. Only generate.py is code."""
