"""The implementations of the commands other than `check` and `grade`."""
