"""All that a model is told stands in the templates beside this file."""

from __future__ import annotations

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assistant.core.text import shorten

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
# Text from the screen stays on one line and inside its quotes, so that it cannot pose as part of the prompt.
_TEMPLATES.filters["quoted"] = lambda text, length=60: '"' + shorten(text, length).replace('"', "'") + '"'


def prompt(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values).strip()
