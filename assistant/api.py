"""The Python API. The session lives on a thread of its own, so it works the same in a script and in a notebook."""

from __future__ import annotations

import asyncio
import queue
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, TypeVar, Unpack

from assistant.core.errors import UsageError
from assistant.core.events import Asked, Event, Finished
from assistant.core.objectives import Objective, Outcome
from assistant.core.questions import Question
from assistant.core.risks import Risk
from assistant.session.programs import Program
from assistant.session.session import Session
from assistant.session.settings import load_settings
from assistant.session.stream import Subscription
from assistant.session.wiring import open_session

if TYPE_CHECKING:
    from assistant.planner.tools import Tool

T = TypeVar("T")


class RunOptions(TypedDict, total=False):
    secrets: Mapping[str, str] | None  # typed wherever the objective says {name}, and never recorded
    allow: Iterable[str]  # kinds of risk said yes to in advance
    strict: bool  # a test: no learning or repair, and a missing control fails the step
    timeout: float | None


class Assistant:
    """Other keyword arguments are settings, named as in settings.toml: `preview=True`, `sight={"ocr": False}`.

    `ask` answers the assistant's questions, with True, False, an option's number or words. Without it, a question
    ends its objective as declined.
    """

    def __init__(
        self,
        model: str | None = None,
        max_steps: int | None = None,
        *,
        settings: str | PathLike[str] | None = None,
        headless: bool | Path = False,
        yes: bool = False,
        ask: Callable[[Question], bool | int | str] | None = None,
        environment: Mapping[str, str] | None = None,
        tools: Sequence[Tool] = (),
        **overrides: object,
    ) -> None:
        loaded = load_settings(Path(settings) if settings else None, model=model, max_steps=max_steps, **overrides)
        self._opening = partial(
            open_session,
            loaded,
            environment=environment,
            headless=headless,
            yes=yes,
            attended=ask is not None,
            terminal=environment is None,
            tools=tools,
            subscribers=[self._answer],
        )
        self._ask = ask
        self._session: Session | None = None
        self._stack = AsyncExitStack()
        self._lock = threading.Lock()

    @property
    def session(self) -> Session:
        """Opened on first use."""
        with self._lock:
            if self._session is None:
                self._loop = asyncio.new_event_loop()
                self._thread = threading.Thread(target=self._serve, args=(self._loop,), name="operate", daemon=True)
                self._thread.start()
                try:
                    self._session = self._call(self._stack.enter_async_context(self._opening())).result()
                except BaseException:
                    self._end_loop()
                    raise
            return self._session

    def run(self, objective: str, **options: Unpack[RunOptions]) -> Outcome:
        with self._running(_objective(objective, options)) as outcome:
            return outcome.result()

    async def arun(self, objective: str, **options: Unpack[RunOptions]) -> Outcome:
        await self.__aenter__()
        with self._running(_objective(objective, options)) as outcome:
            return await asyncio.wrap_future(outcome)

    def stream(self, objective: str, **options: Unpack[RunOptions]) -> Iterator[Event]:
        """Run an objective and give its events as they happen. The last is `Finished`."""
        wanted = _objective(objective, options)
        events: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
        with self.session.events.listening(events.put), self._running(wanted) as outcome:
            outcome.add_done_callback(lambda _: events.put(None))
            while event := events.get():
                if isinstance(event, Finished):
                    outcome.result()  # a reader who leaves at the last event must not cancel anything
                if event.id == wanted.id:
                    yield event
            outcome.result()

    async def events(self) -> AsyncIterator[Event]:
        """Every event from now on, for as long as you read."""
        await self.__aenter__()
        loop, subscription = asyncio.get_running_loop(), Subscription(1024)

        def forward(event: Event) -> None:
            loop.call_soon_threadsafe(subscription.put, event)

        with self.session.events.listening(forward):
            async for event in subscription:
                yield event

    def launch(self, argv: Sequence[str], environment: Mapping[str, str] | None = None) -> Program:
        """Start a program and wait for its window. It is ended when the assistant closes."""
        program = self.session.launch(argv, environment)
        self._stack.callback(program.close)
        return program

    def stop(self) -> None:
        if self._session:
            self._session.stop()

    def close(self) -> None:
        with self._lock:
            if self._session:
                self._session = None
                try:
                    self._call(self._stack.aclose()).result()
                finally:
                    self._end_loop()

    def __enter__(self) -> Self:
        _ = self.session
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return await asyncio.to_thread(self.__enter__)

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.close)

    @contextmanager
    def _running(self, objective: Objective) -> Iterator[Future[Outcome]]:
        """A caller who stops waiting, by Ctrl+C or by cancelling, must not leave it typing."""
        session = self.session

        async def submit() -> Outcome:
            return await asyncio.shield(session.submit(objective))

        try:
            yield self._call(submit())
        except BaseException:
            self._loop.call_soon_threadsafe(session.cancel, objective.id)
            raise

    def _answer(self, event: Event) -> None:
        if isinstance(event, Asked) and (ask := self._ask) and (session := self._session):

            def reply(question: Question) -> None:
                answer: bool | int | str = False
                try:
                    answer = ask(question)
                finally:
                    session.answer(question.id, None if answer is False else "yes" if answer is True else str(answer))

            threading.Thread(target=reply, args=(event.question,), name="ask", daemon=True).start()

    def _call(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def _end_loop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    @staticmethod
    def _serve(loop: asyncio.AbstractEventLoop) -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.get_loop().run_forever()


def _objective(text: str, options: RunOptions) -> Objective:
    if unknown := options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"Unknown option {min(unknown)!r}. Use {', '.join(RunOptions.__annotations__)}.")
    try:
        allowed = frozenset(map(Risk, options.get("allow", ())))
    except ValueError as error:
        raise UsageError(f"{error}. Allow a list of: {', '.join(Risk)}.") from None
    secrets, strict = options.get("secrets") or {}, options.get("strict", False)
    return Objective(text, secrets=secrets, allowed=allowed, strict=strict, timeout=options.get("timeout"))
