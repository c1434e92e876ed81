"""Timings and accuracy tables. Run each as `python -m bench.<name>`."""
