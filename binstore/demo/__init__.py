"""Simulated benchmarks to try binstore on."""
