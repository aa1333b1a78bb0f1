"""Locates each answer in a submission's files. Nothing here sees an expected answer."""
