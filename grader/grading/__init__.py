"""Scores extracted answers against the expected ones, and selects the questions that count."""
