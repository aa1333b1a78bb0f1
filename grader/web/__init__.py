"""The local web servers: review for an instructor, and practice for a student."""
