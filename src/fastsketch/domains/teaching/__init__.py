"""Domains that are taught from a few examples of each symbol."""
