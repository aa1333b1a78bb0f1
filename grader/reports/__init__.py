"""Formats results and exercises as terminal text, CSV and HTML."""
