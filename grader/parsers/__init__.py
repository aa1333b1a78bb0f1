"""Parse normalized text into values. No parser sees an expected answer."""
