"""An autograder for Gradescope: `bundle` builds its zip archive, and `autograde` runs from it."""
