"""Writes settings as people would in YAML, TOML and JavaScript."""

import json
import re
from collections.abc import Mapping


class Raw(str):
    """A value that is written as it stands, such as a YAML tag."""


def literal(value: object) -> str:
    return value if isinstance(value, Raw) else json.dumps(value, ensure_ascii=False)


def key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_][\w.-]*", name, re.ASCII) else literal(name)


def yaml(settings: Mapping[str, object], indent: str = "") -> str:
    text = ""
    for name, value in settings.items():
        if isinstance(value, dict) and value:
            text += f"{indent}{key(name)}:\n{yaml(value, indent + '  ')}"
        elif isinstance(value, list) and value:
            text += f"{indent}{key(name)}:\n"
            for item in value:
                entry = yaml(item, indent + "    ").lstrip() if isinstance(item, dict) else literal(item) + "\n"
                text += f"{indent}  - {entry}"
        else:
            text += f"{indent}{key(name)}: {literal(value)}\n"
    return text


def toml(settings: Mapping[str, object], table: str = "") -> str:
    values = tables = ""
    for name, value in settings.items():
        written = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else literal(name)
        if isinstance(value, dict):
            tables += f"\n[{table}{written}]\n{toml(value, f'{table}{written}.')}"
        else:
            values += f"{written} = {literal(value)}\n"
    return values + tables


def javascript(settings: object) -> str:
    return re.sub(r'(?m)^( *)"([A-Za-z]+)":', r"\1\2:", json.dumps(settings, ensure_ascii=False, indent=2))
