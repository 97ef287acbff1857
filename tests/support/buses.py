"""A double of a D-Bus service, on a test's private bus."""

import asyncio
import threading
from contextlib import contextmanager

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus


@contextmanager
def service_double(address, name, answer):
    """`answer(message, bus)` gives a signature and the reply's values. Yields a way to send a message."""

    async def connect():
        bus = await MessageBus(bus_address=address).connect()

        def on_message(message):
            is_call = message.message_type is MessageType.METHOD_CALL
            return Message.new_method_return(message, *answer(message, bus)) if is_call else None

        bus.add_message_handler(on_message)
        await bus.request_name(name)
        return bus

    async def disconnect():
        await bus.release_name(name)
        bus.disconnect()
        await bus.wait_for_disconnect()

    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    bus = asyncio.run_coroutine_threadsafe(connect(), loop).result()
    try:
        yield lambda message: loop.call_soon_threadsafe(bus.send, message)
    finally:
        asyncio.run_coroutine_threadsafe(disconnect(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
