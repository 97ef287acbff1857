"""Numbers, positions, extremes and dates, as people say them and as screens show them."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
MONTHS: tuple[str, ...] = ("january", "february", "march", "april", "may", "june")
MONTHS += ("july", "august", "september", "october", "november", "december")
MONTH = "(?:" + "|".join(f"{month}|{month[:3]}" for month in MONTHS) + "|sept)"
DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d?-\d\d?|\d\d?[/.]\d\d?[/.]\d{{4}}"
    rf"|{MONTH}\.? \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH},? \d{{4}})\b",
    re.IGNORECASE,
)


def digits(text: str) -> str:
    """With "twenty one" written as 21."""
    if not re.search(r"[^\W\d]", text):
        return text
    from text_to_num import alpha2digit

    return str(alpha2digit(text, "en", threshold=0))


def whole_number(text: str) -> int | None:
    written = digits(text) if len(text.split()) <= 2 else ""
    return int(written) if re.fullmatch(r"-?\d{1,3}", written) else None


def position(text: str) -> int | None:
    """1 for "first" and "1st", -1 for "last"."""
    word = text.strip().lower()
    if word == "last":
        return -1
    if word in _ORDINALS.split():
        return _ORDINALS.split().index(word) + 1
    match = re.fullmatch(r"([1-9]\d{0,3})(st|nd|rd|th)", word)
    return int(match[1]) if match else None


def month_number(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3].lower()) + 1


def dates(text: str) -> list[date]:
    """The days that the text may mean. 03/04/2025 gives two, the one with the month first before the other."""
    if not DATE.fullmatch(text.strip()):
        return []
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if named := re.search(MONTH, text, re.IGNORECASE):
        readings = [(numbers[1], month_number(named[0]), numbers[0])]
    elif numbers[0] > 99:
        readings = [(numbers[0], numbers[1], numbers[2])]
    else:
        readings = [(numbers[2], numbers[0], numbers[1]), (numbers[2], numbers[1], numbers[0])]
    found = []
    for reading in dict.fromkeys(readings):
        try:
            found.append(date(*reading))
        except ValueError:
            continue
    return found


def price(text: str) -> float | None:
    match = re.search(r"[$€£¥₹] ?(\d[\d,.]*)|(\d[\d,.]*) ?(?:[$€£]|USD\b|EUR\b|GBP\b)", text)
    if not match:
        return None
    amount = re.fullmatch(r"(.*?)(?:[.,](\d\d?))?", (match[1] or match[2]).rstrip(".,"))
    return float(f"{re.sub('[.,]', '', amount[1])}.{amount[2] or 0}") if amount else None


def duration(text: str) -> float | None:
    units = {"d": 1440, "h": 60, "m": 1}
    parts = re.findall(r"(?<![\d:.])(\d+(?:\.\d+)?) ?(d|days?|h|hrs?|hours?|m|mins?|minutes?)(?![a-z])", text.lower())
    return sum(float(number) * units[unit[0]] for number, unit in parts) if parts else None


def size(text: str) -> float | None:
    match = re.search(r"(\d+(?:\.\d+)?) ?(bytes?|[kmgt]i?b)\b", text.lower())
    return float(match[1]) * 1000.0 ** "bkmgt".index(match[2][0]) if match else None


Measure = Callable[[str], float | None]
# For each measure: what it is called, and the words for its least and its most.
_SCALES: tuple[tuple[Measure, str, str, str], ...] = (
    (price, "price cost fare", "cheapest,least expensive", "most expensive,dearest,priciest"),
    (duration, "duration time", "shortest,quickest,fastest", "longest,slowest"),
    (size, "size", "smallest", "largest,biggest"),
)
EXTREMES: dict[str, tuple[Measure, int]] = {
    phrase: (measure, direction)
    for measure, nouns, least, most in _SCALES
    for words, plain, direction in ((least.split(","), "lowest", -1), (most.split(","), "highest", 1))
    for phrase in (*words, *(f"{word} {noun}" for word in (*words, plain) for noun in nouns.split()))
}
"""What each phrase measures, and whether it wants the least (-1) or the most (1)."""
