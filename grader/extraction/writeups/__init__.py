"""Finds the answers in a write-up that has no answer ids."""
