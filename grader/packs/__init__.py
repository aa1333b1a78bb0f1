"""Loads packs of specs, and presents their exercises in one edition and one variant."""
