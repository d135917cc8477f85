"""Binning reads by their overlaps, as CLAME does. Only `run` touches the database."""
