"""Reads the TOML that people write. Every fault is a one-line ValueError that names its place."""

import re
import tomllib
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import fields

from crib_board.engine.rules import either

S = TypeVar("S", bound=Struct)

SECRET = "password"  # no fault repeats the value of a setting with this name
# tomllib needs memory for the square of a dotted name's length: gigabytes for 60 KB of a.a.a.
_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_ENDLESS_NAME = re.compile(rf"(?:\.[ \t]*+(?:{_PART})[ \t]*+){{32}}")


def parse_toml(text: str) -> dict[str, Any]:
    if endless := _ENDLESS_NAME.search(text):
        number = text.count("\n", 0, endless.start()) + 1
        raise ValueError(f"line {number}: a name has too many dots")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        fault, _, place = str(error).rpartition(" (at ")
        number = min(int(found[0]) if (found := re.search(r"\d+", place)) else 10**9, len(lines))
        if "\xa0" in re.sub(r'"[^"]*"|#.*', "", lines[number - 1]):
            fault = "It has a no-break space, as text pasted from a page does; type it again"
        elif fault == "Invalid value":
            fault += '; expected a number, true, false, a [list] or "text" in straight quotes'
        line = lines[number - 1].strip()
        shown = "" if SECRET in line.lower() else f": {line!r:.60}"
        raise ValueError(f"line {number}: {fault[0].lower()}{fault[1:]}{shown}") from None
    except ValueError:
        raise ValueError("a number is too long") from None


def convert(table: dict[str, Any], shape: type[S]) -> S:
    """`shape` and the Structs in it must have `forbid_unknown_fields`.

    A field's `Meta(description=...)` says what was expected of it.
    """
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError:
        _check_table(table, shape, "", shape)  # says the same in a user's words
        raise


def spelt(value: object) -> str:
    """A value much as a file has it."""
    if isinstance(value, float):
        return str(value)
    try:
        return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    except (ValueError, RecursionError):
        return "so large"


def _check_table(table: dict[str, Any], shape: type[Struct], place: str, top: type[Struct]) -> None:
    known = {field.encode_name: field for field in fields(shape)}
    for key, value in table.items():
        if key not in known:
            raise ValueError(_unknown(key, value, place, tuple(known), top))
        _check(value, known[key].type, place + key, top)
    for key, field in known.items():
        if field.required and key not in table:
            raise ValueError(f"{place}{key} is missing")


def _check(value: object, kind: Any, name: str, top: type[Struct]) -> None:
    inner: Any = next((k for k in (kind, *get_args(kind)) if isinstance(k, type(Struct))), None)
    is_list = get_origin(kind) in (list, tuple)
    if inner and is_list and isinstance(value, list):
        for number, entry in enumerate(value, 1):
            if isinstance(entry, dict):
                _check_table(entry, inner, f"entry {number} of {name}, ", top)
    elif inner and not is_list and isinstance(value, dict):
        _check_table(value, inner, f"{name}.", top)
    elif inner is kind:
        raise ValueError(f"{name} is a section; expected [{name}] on a line of its own")
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        given = "that" if name.endswith(SECRET) else f"{spelt(value):.40}"
        advice = f"expected {wanted}" if (wanted := _expected(kind)) else str(error).lower()
        raise ValueError(f"{name} cannot be {given}; {advice}") from None


def _expected(kind: Any) -> str | None:
    if hasattr(kind, "__metadata__"):
        return getattr(kind.__metadata__[-1], "description", None)
    if get_origin(kind) is Literal:
        return either(tuple(map(spelt, get_args(kind))))
    return _expected(get_args(kind)[0]) if type(None) in get_args(kind) else None


def _unknown(key: str, value: object, place: str, known: tuple[str, ...], top: type[Struct]) -> str:
    is_section = isinstance(value, dict) and not place
    sections = ((each.encode_name, each.type) for each in fields(top))
    homes = tuple(f"[{n}]" for n, kind in sections if key in getattr(kind, "__struct_fields__", ()))
    from difflib import get_close_matches

    near = get_close_matches(key.lower(), known, 1, cutoff=0.6 if is_section else 0.5)
    if homes and not is_section:
        advice = f"it belongs under {either(homes)}"
    elif near:
        advice = f"did you mean [{near[0]}]?" if is_section else f"did you mean {near[0]}?"
    else:
        advice = f"expected {either(known)}"
    name = key[:40] if key.isprintable() else repr(key[:40])
    return f"unknown {f'section [{name}]' if is_section else f'setting {place}{name}'}; {advice}"
