"""Accuracy on real ink: figures with intervals, the stage at fault for each error, and pictures of them."""
