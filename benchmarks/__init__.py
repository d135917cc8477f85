"""Timings of binstore beside its peers. Run them with ``make bench``."""
