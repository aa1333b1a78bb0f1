"""Parses formulas into trees, and compares them by their values at sample points."""
