"""Text normalization and word lists."""
