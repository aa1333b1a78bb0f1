"""The frozen values that every stage exchanges, and the review policy."""
