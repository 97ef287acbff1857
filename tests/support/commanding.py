"""Saying things to a real assistant, as Whisper would have written them."""

import asyncio

from assistant.core.objectives import Objective, Origin, Status


def hear(assistant, text, origin=Origin.ADDRESSED):
    async def submit():
        return await session.submit(Objective(text, origin, spoken=True))

    session = assistant.session
    return asyncio.run_coroutine_threadsafe(submit(), assistant._loop).result()


def succeed(assistant, *sentences, spoken=False):
    """Each must succeed with no model call. Gives the last outcome."""
    for sentence in sentences:
        outcome = hear(assistant, sentence) if spoken else assistant.run(sentence)
        assert (outcome.status, outcome.model_calls) == (Status.SUCCESS, 0), f"{sentence}: {outcome.summary}"
    return outcome
