"""Pen events to sketch actions, and the front ends that use them."""
