"""Users' own Python functions, which the programmer role may call."""

from __future__ import annotations

import inspect
import json
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, cast

from assistant.core.errors import ActionFailed, UsageError
from assistant.core.risks import Risk
from assistant.core.stop import Stop

if TYPE_CHECKING:
    from assistant.inference.forms import Schema

_TAKEN = ("shell", "python", "list", "read", "write", "trash", "ask", "answer", "done", "fail")


class Tool:
    """A function with annotated parameters. The model sees its name, its parameters and its description.

    The user is asked before each call, unless `risk` is None. What it returns goes back to the model as text.
    """

    def __init__(
        self, function: Callable[..., object], *, name: str = "", description: str = "", risk: Risk | None = Risk.RUN
    ) -> None:
        from pydantic import PydanticUserError, TypeAdapter

        from assistant.inference.forms import json_form

        self.name = name or getattr(function, "__name__", "")
        self.description = " ".join((description or inspect.getdoc(function) or "").partition("\n\n")[0].split())
        self.risk = risk
        if not re.fullmatch(r"[A-Za-z_][\w-]*", self.name) or self.name in _TAKEN:
            raise UsageError(f'A tool cannot be called "{self.name}". Give it another with name=.')
        try:
            self._call: TypeAdapter[Any] = TypeAdapter(cast(Any, function))  # validating its arguments calls it
            self.parameters: Schema = self._call.json_schema()
            json_form(self.parameters)
        except (PydanticUserError, ValueError):
            raise UsageError(
                f"Annotate each parameter of the tool {self.name} as str, int, float, bool, Path, a Literal, "
                "or a list of these."
            ) from None

    @property
    def sketch(self) -> str:
        """Its arguments, as a prompt shows them."""
        kinds = self.parameters["properties"].items()
        return json.dumps({name: kind.get("enum") or kind.get("type", "optional") for name, kind in kinds})

    def call(self, arguments: dict[str, Any], seconds: float, stop: Stop) -> str:
        """On a thread of its own: Python code cannot be ended, but a stop need not wait for it."""
        result: Future[object] = Future()

        def work() -> None:
            import asyncio

            try:
                value = self._call.validate_python(arguments)
                result.set_result(asyncio.run(value) if inspect.iscoroutine(value) else value)
            except BaseException as error:
                result.set_exception(error)

        threading.Thread(target=work, name=f"tool {self.name}", daemon=True).start()
        if not stop.poll(result.done, seconds, interval=0.01):
            raise ActionFailed(f"The tool {self.name} gave no result in {seconds:g} seconds.")
        if error := result.exception():
            raise ActionFailed(f"The tool {self.name} failed: {type(error).__name__}: {error}")
        return "" if result.result() is None else str(result.result())
