"""The graph of overlapping reads, which `clame` bins and `refine` takes edge counts from."""
