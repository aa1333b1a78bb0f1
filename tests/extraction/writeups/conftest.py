import pytest
from support.helpers import index_by_id
from support.writeups import add_headings


@pytest.fixture
def grade_writeup(check_text):
    """Return the verdict on field `id` for `prose` under its exercise and part headings."""
    return lambda id, prose: index_by_id(check_text(add_headings(id, prose), "s01.md"))[id]
