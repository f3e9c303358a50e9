"""Names as people search for them: in any case and order, in part, and without accents."""

import re
import unicodedata
from functools import lru_cache

# Unicode does not take these apart.
_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


@lru_cache(maxsize=20_000)
def folded(name: str) -> str:
    """Its words, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_LETTERS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", plain)))


def fits(wanted: str, name: str) -> bool:
    words = folded(wanted).split()
    return bool(words) and all(word in folded(name) for word in words)


def is_same(wanted: str, name: str) -> bool:
    return sorted(folded(wanted).split()) == sorted(folded(name).split())
