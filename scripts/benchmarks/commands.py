"""CPU time to load the grammar and to read sentences, short and long."""

import statistics
import time
import tomllib
from pathlib import Path

from assistant.commands.chaining import read
from assistant.commands.tier import built_in

SENTENCES = Path(__file__).parents[2] / "tests/commands/sentences.toml"
PROSE = "We went in, and then we left. Open the lid and press enter, said the manual. "
ORDERS = "Hello. Type your name in the box, click Next and save. "  # any part of it could be a command


def milliseconds(function, *arguments):
    started = time.process_time()
    function(*arguments)
    return (time.process_time() - started) * 1000


def main():
    print(f"Loading the grammar: {milliseconds(built_in):.0f} ms")
    cases = tomllib.loads(SENTENCES.read_text(encoding="utf-8"))
    times = [milliseconds(read, text, built_in()) for text in (*cases["meant"], *cases["unsure"]["sentences"])]
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"Reading one of {len(times)} sentences: median {median:.2f} ms, p95 {p95:.2f} ms")
    for length in (20_000, 200_000):
        text = "type " + PROSE * (length // len(PROSE))
        print(f'Reading "type" and {length:,} characters: {milliseconds(read, text, built_in()):.0f} ms')
    text = "type " + ORDERS * (20_000 // len(ORDERS))
    print(f"The same with 20,000 that read like commands: {milliseconds(read, text, built_in()):.0f} ms")


if __name__ == "__main__":
    main()
