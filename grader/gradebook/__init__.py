"""A class's grades in SQLite: automatic marks, manual grades, penalties and their history."""
