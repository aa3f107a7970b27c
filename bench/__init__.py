"""Benchmarks. Each figure is a ratio of two things measured in turn within one run."""
