"""Truths from reference sequences: by alignment, or as BinBencher describes them."""
