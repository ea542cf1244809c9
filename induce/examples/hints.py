"""What is known of the labelled fields' kinds of value: from their own frames, or else from the built-in ones."""

from functools import cache, lru_cache

from induce.errors import SchemaError
from induce.patml.dialect import compile_expression
from induce.patml.runtime.engines import searcher
from induce.schema import BUILT_IN, Frame, Schema, dotted, load_schema, plain_name
from induce.schema.model import SIGNS, Hints, Sign

_VALUES_TRIED = 200


def hints_by_name(schema: Schema, values: dict[str, list[str]]) -> dict[str, Hints]:
    """The hints for each last name of a field that has labelled values. Raises SchemaError for a bad expression."""
    stated: dict[str, Hints] = {}
    for path in sorted(schema.record.leaves()):
        if (hints := schema.record.at(path).frame.hints) != Hints():
            _check(hints, f"In the schema '{schema.name}', the frame of '{dotted(path)}'")
            stated.setdefault(path[-1], hints)
    return {name: stated.get(name) or _borrowed(name, own[:_VALUES_TRIED]) for name, own in values.items()}


def keywords_by_name(schema: Schema) -> dict[str, tuple[str, ...]]:
    """The keywords for each name of a field or group: the schema's own, or else those of a built-in namesake."""
    fields = (field for one in (*map(load_schema, BUILT_IN), schema) for _, field in one.record.walk())
    return {field.name: field.frame.keywords for field in fields if field.frame.keywords}


def _check(hints: Hints, origin: str) -> None:
    for tag in SIGNS:
        if sign := getattr(hints, tag):
            try:
                if compile_expression(sign.expression).groups:
                    raise ValueError("it captures a group, where (?:…) is needed")
                compile_expression(f"^(?:{sign.expression})$")
            except ValueError as error:
                raise SchemaError(f"{origin} has a <{tag}> that is not valid: {error}. Mend it.") from None


@cache
def _built_in_frames() -> list[Frame]:
    frames = (field.frame for name in BUILT_IN for _, field in load_schema(name).record.walk())
    return list({frame.hints: frame for frame in frames if frame.hints != Hints()}.values())


@cache
def built_in_cores() -> list[Sign]:
    return [frame.hints.core for frame in _built_in_frames() if frame.hints.core]


def _borrowed(name: str, values: list[str]) -> Hints:
    """A built-in frame's hints, if most values have its shape, or else if the field is named by its keyword."""
    frames = _built_in_frames()
    shaped = (frame for frame in frames if mostly_fit(frame.hints.shape, values))
    named = (frame for frame in frames if any(plain_name(word) in plain_name(name) for word in frame.keywords))
    frame = next(shaped, None) or next(named, None)
    return frame.hints if frame else Hints()


def mostly_fit(sign: Sign | None, texts: list[str]) -> bool:
    return 2 * sum(fits(sign, text) for text in texts) > len(texts)


def fits(sign: Sign | None, text: str) -> bool:
    """Whether the whole of a text is what a sign describes."""
    return sign is not None and _finds(f"^(?:{sign.expression})$", text)


def shows(sign: Sign | None, text: str, followed_by: str = "") -> bool:
    """Whether a text holds what a sign describes, with an expression after it."""
    return sign is not None and _finds(f"(?:{sign.expression}){followed_by}", text)


@lru_cache(maxsize=50_000)
def _finds(expression: str, text: str) -> bool:
    try:
        return bool(searcher(expression).spans(text, first=True))
    except TimeoutError:
        raise SchemaError(f"The frame's expression {expression[:80]!r} runs too long. Simplify it.") from None
