"""The default locator: a small graph network over pieces of ink, and a shape scorer."""
