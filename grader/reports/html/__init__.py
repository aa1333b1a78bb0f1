"""HTML rendering for feedback, the class report, and the review and practice servers."""
