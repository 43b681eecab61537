"""The short codes that people read off a projector and type."""

import secrets

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another
_CONSONANTS = "BCDFGHJKMNPQRSTVWXZ"  # so that a table's code spells no word


def new_token(length: int = 8) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def new_table_code() -> str:
    return "".join(secrets.choice(_CONSONANTS) for _ in range(4))


def matches(typed: str, code: str) -> bool:
    """In any letter case, since tablets capitalise."""
    one, other = (text.strip().lower().encode(errors="replace") for text in (typed, code))
    return secrets.compare_digest(one, other)
