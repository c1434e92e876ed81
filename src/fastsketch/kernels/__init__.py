"""Compiled geometry kernels."""
