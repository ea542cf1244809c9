"""`visible_text` for many values at once, in a few calls however many they are."""

from turbohtml import unescape

from induce.pages.text import BREAKS
from induce.patml.runtime import pcre

SEPARATOR = b"\0;"
"""Ends each value. No entity decodes to a NUL, and a page that has one is left to the interpreter."""

_ENDED = SEPARATOR.decode()
# Stands where a tag stood until entities are decoded, since none reaches across a tag.
_SEAM = "\0-"
_ONE = (
    r"<(?:(script|style)(?=[\s/>])[^\x00]*?(?:</\1(?=[\s/>])[^>\x00]*+>|(?=\x00))"
    rf"|/?(?:({'|'.join(sorted(BREAKS))})(?![^\s/>\x00])|[a-z][^\s/>\x00]*+)"
    r"""(?:[^>=\x00]++|=\s*+"[^"\x00]*+"|=\s*+'[^'\x00]*+'|=)*+>?+"""
    r"|!--(?:-?>|[^\x00]*?(?:--!?>|(?=\x00)))|[!?/][^>\x00]*+>)"
)
# A run of tags is one match, and reads as a space if a break or white space is in it.
_MARKUP = pcre.code_of(rf"(?=<)(?:(?>{_ONE})(\s++)?+)++".encode())


def cleaned(values: bytes) -> list[str]:
    """The text of each of some pieces of source, and then an empty one."""
    if b"&" in values:
        bare = pcre.substitute(_MARKUP, b"${2:+ :${3:+ :\0-}}", values, 0, pcre.REPLACE_ALL)[0]
        text = unescape(bare.decode()).replace(_SEAM, "")
    elif b"<" in values:
        text = pcre.substitute(_MARKUP, b"${2:+ :${3:+ :}}", values, 0, pcre.REPLACE_ALL)[0].decode()
    else:
        text = values.decode()
    return " ".join(text.split()).replace(" \0", "\0").replace("\0; ", _ENDED).split(_ENDED)
