"""A results database for binning benchmarks."""

__version__ = "0.1.0"
