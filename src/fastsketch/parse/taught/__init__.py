"""Finding symbols that were taught from a few examples, by a small network trained on made-up drawings."""
