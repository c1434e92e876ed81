"""Race each public kernel against its fastest peers: `python -m bench.race --help`."""
