"""Taxon ids and lineages."""
