"""Refining bins with the MAD filter."""
