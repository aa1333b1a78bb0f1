"""An assignment's settings, the file and options that they come from, and its late policy."""
