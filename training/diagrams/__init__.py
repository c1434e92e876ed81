"""Labelled whole diagrams, generated and real, and the training of the graph networks on them."""
