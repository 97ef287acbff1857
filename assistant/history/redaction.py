"""Taking back what was written before it turned out to be a password."""

from __future__ import annotations

import json
from collections.abc import Collection

from assistant.core.text import MASK
from assistant.history.database import Database

_PLAIN_COLUMNS = {"steps": ("description", "report"), "calls": ("prompt", "reply"), "questions": ("text",)}


def newly_masked(first: str, final: str) -> set[str]:
    """The texts that the first form of an objective shows, and its final form masks."""
    if not first or MASK not in final or first == final:
        return set()
    head, *middle, tail = final.split(MASK)
    if first.startswith(head) and first.endswith(tail) and len(first) > len(head) + len(tail):
        rest, found = first[len(head) : len(first) - len(tail)], []
        for kept in middle:
            hidden, separator, rest = rest.partition(kept) if kept else ("", "", rest)
            found.append(hidden)
            if separator != kept:
                break
        else:
            return {part.strip() for hidden in (*found, rest) for part in hidden.split(MASK)} - {""}
    # The final form also shows text that the first one masked, so the two do not line up.
    return {word.strip("\"',.;") for word in set(first.split()) - set(final.split()) if MASK not in word} - {""}


async def redact(database: Database, run: str, passwords: Collection[str]) -> None:
    """Mask them all over one run's record, and leave no old copy in the files."""
    statements: list[tuple[str, tuple[object, ...]]] = []
    for password in sorted(passwords, key=len, reverse=True):
        # A model's reply quotes it as JSON.
        forms = dict.fromkeys((json.dumps(password)[1:-1], json.dumps(password, ensure_ascii=False)[1:-1], password))
        for form in forms:
            statements += [
                (f"UPDATE {table} SET {column} = replace({column}, ?, ?) WHERE run = ?", (form, MASK, run))
                for table, columns in _PLAIN_COLUMNS.items()
                for column in columns
            ]
            statements += [
                (f"UPDATE {table} SET objective = replace(objective, ?, ?) WHERE id = ?", (form, MASK, run))
                for table in ("runs", "jobs")
            ]
            statements.append(("UPDATE runs SET tasks = '[]' WHERE id = ? AND instr(tasks, ?)", (run, form)))
            statements.append(("DELETE FROM screenshots WHERE run = ? AND instr(elements, ?)", (run, form)))
    await database.together(*statements)
    await database.wipe_log()
