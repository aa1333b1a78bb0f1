"""The book's numberings. The first listed is the default, and the one that the specs use."""

from grader.packs.editions import Edition


def add_book_prefixes(*names: str) -> tuple[str, ...]:
    return tuple(prefix + name for prefix in ("", "isl", "islr") for name in names)


EDITIONS = [
    Edition(
        "2",
        "the second edition and the Python edition",
        (*add_book_prefixes("2", "2nd", "2e", "second"), "islp", "python"),
    ),
    Edition(
        "1",
        "the first edition",
        add_book_prefixes("1", "1st", "1e", "first"),
        numbers={
            **dict.fromkeys(["4.10", "4.11", "4.12", "4.13h", "4.14g", "4.16.naive_bayes"]),
            **{"4.13": "4.10", "4.13i": "4.10h", "4.13j": "4.10i"},
            **{"4.14": "4.11", "4.14h": "4.11g", "4.15": "4.12", "4.16": "4.13"},
        },
        options={id: {"naive_bayes": False} for id in ("4.13", "4.14", "4.16")},
    ),
]
