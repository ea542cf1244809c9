"""The public names and commands of the induce that is importable, as plain data."""

import inspect
from enum import EnumType
from typing import Any, get_type_hints

from typer.main import get_command

import induce
import induce.search
from induce.cli import app

# The members that docs/python.md and docs/search.md list. A class's others are internal.
_MEMBERS = {
    "Engine": ["__call__"],
    "Extraction": ["page", "records", "spans", "model", "engine", "problems"],
    "Harvest": ["confidence", "records", "requests"],
    "InduceError": [],
    "Page": ["name", "source", "from_bytes"],
    "Reporter": ["problem", "progress"],
    "Request": ["address", "form"],
    "Wrapper": ["parse", "run", "save", "to_patml"],
}
_BUILT_BY_USERS = {"Harvest", "Page", "Reporter", "Request"}
_INTERNAL_PARAMETERS = {"self", "utf8"}


def surface() -> dict[str, Any]:
    commands: Any = get_command(app)
    return {"names": _names(), "commands": {name: _command(one) for name, one in commands.commands.items()}}


def _names() -> dict[str, list[dict[str, Any]] | None]:
    """Each name's parameters, or None if users do not call it."""
    names: dict[str, list[dict[str, Any]] | None] = {}
    for module in (induce, induce.search):
        for name in module.__all__:
            value, dotted = getattr(module, name), f"{module.__name__}.{name}"
            is_class = inspect.isclass(value)
            names[dotted] = _parameters(value) if not is_class or name in _BUILT_BY_USERS else None
            for member in _MEMBERS[name] if is_class else ():
                if any(member in inspect.get_annotations(base) for base in value.__mro__):
                    names[f"{dotted}.{member}"] = None
                elif method := getattr(value, member, None):
                    names[f"{dotted}.{member}"] = _parameters(method) if callable(method) else None
    return names


def _parameters(function: Any) -> list[dict[str, Any]]:
    return [
        {"name": one.name, "positional": one.kind != one.KEYWORD_ONLY, "required": one.default is one.empty}
        for one in inspect.signature(function).parameters.values()
        if one.name not in _INTERNAL_PARAMETERS
    ]


def _command(command: Any) -> dict[str, Any]:
    hints = get_type_hints(inspect.unwrap(command.callback))
    arguments, options = [], {}
    for one in command.params:
        if one.param_type_name == "argument":
            arguments.append({"name": one.name, "required": one.required, "repeats": one.nargs != 1})
            continue
        hint = hints.get(one.name)
        for flag in (*one.opts, *one.secondary_opts):
            options[flag] = {
                "required": one.required,
                "takes_value": not one.is_flag,
                "repeats": one.multiple,
                "choices": [choice.value for choice in list[Any](hint)] if isinstance(hint, EnumType) else None,
            }
    return {"arguments": arguments, "options": options}
