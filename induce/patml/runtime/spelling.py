r"""One meaning for `\w` and for ignoring case, spelled as each engine needs it.

A word character is Unicode's (UTS #18), as `regex` has it: PCRE2 would leave out the vowel signs of Indic scripts, and
take in "²". Case is Unicode's simple folding, as PCRE2 has it: `regex` would pair the two Turkish letters I with ours.
"""

import re
from functools import lru_cache

import regex

from induce.patml.dialect import tokens_of

_IN_A_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}"
_WORD = f"[{_IN_A_WORD}]"
_SPELLED = {
    r"\w": _WORD,
    r"\W": f"[^{_IN_A_WORD}]",
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
}
_ESCAPE = re.compile(r"\\.", re.DOTALL)


def is_repeat(token: str) -> bool:
    return token[:1] in ("*", "+", "?", "{")


def is_letter(tokens: list[str], at: int) -> bool:
    """Whether a token is a letter or a digit that must be there."""
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    return 0 <= at < len(tokens) and tokens[at].isalnum() and tokens[at].isascii() and not is_repeat(following)


@lru_cache(maxsize=4096)
def for_pcre2(text: str) -> str:
    if not re.search(r"\\[wWbB]", text):
        return text
    tokens = tokens_of(text)
    return "".join(token_for_pcre2(tokens, at) for at in range(len(tokens)))


def token_for_pcre2(tokens: list[str], at: int) -> str:
    token = tokens[at]
    if token == r"\b" and is_letter(tokens, at - 1):
        return f"(?!{_WORD})"
    if token == r"\b" and is_letter(tokens, at + 1):
        return f"(?<!{_WORD})"
    return _class_for_pcre2(token) if token.startswith("[") else _SPELLED.get(token, token)


def _class_for_pcre2(token: str) -> str:
    escapes = _ESCAPE.findall(token)
    # A class cannot hold the complement of another, so one that matches nothing holds its place.
    rest = _ESCAPE.sub(lambda one: {r"\w": _IN_A_WORD, r"\W": r"\P{Any}"}.get(one[0], one[0]), token)
    if r"\W" not in escapes:
        return rest
    return f"(?:(?={_WORD}){rest})" if token.startswith("[^") else f"(?>{rest}|[^{_IN_A_WORD}])"


def has_turkic_i(text: str) -> bool:
    return "İ" in text or "ı" in text


def for_regex(text: str) -> str:
    """Slower than the expression as it is written, and the same where neither it nor the text has such a letter."""
    return "".join(map(_with_plain_i, tokens_of(text)))


def _with_plain_i(token: str) -> str:
    if not (token.startswith(("[", r"\x")) or token in "iIİı"):
        return token
    treats_both_alike = bool(regex.match(token, "i")) == bool(regex.match(token, "I"))
    exact = "(?-i:[iIİı])" if treats_both_alike else "(?-i:[İı])"
    return f"(?:(?={exact})(?-i:{token})|(?!{exact}){token})"
