"""Train the scorer that says what each end of a connector joins."""
