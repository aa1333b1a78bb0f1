"""Sample submissions and helpers that several test modules share."""
