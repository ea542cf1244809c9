"""The optional parts of the install."""

from collections.abc import Iterator
from contextlib import contextmanager

from induce.errors import ServiceError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn a failed import into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ServiceError(
            f'This needs the extra [{extra}] ({error.name} is missing). In the checkout, run: pip install ".[{extra}]"'
        ) from None
