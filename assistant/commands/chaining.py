"""Where one command ends and the next begins: "type salt and pepper" is one, "type hello and press enter" two."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from assistant.commands.grammar import Grammar, Parsed, beginnings
from assistant.commands.words import Span, Token, word_set

_LINKS = word_set("and then afterwards")
_DESKTOP_VERBS = word_set("click double-click right-click press hit tap scroll verify assert type save")
_VERBS = _DESKTOP_VERBS | word_set(
    "open close launch start run quit switch go navigate select choose pick check uncheck tick enter write fill make "
    "send email mail reply forward submit print export import upload download attach share post publish delete remove "
    "rename move copy paste insert add create change set turn enable disable format bold underline highlight "
    "center centre align sort filter find search look tell show read summarize summarise translate fix correct "
    "convert calculate compute work wait drag resize play put install update log sign book buy order take use give "
    "draw edit replace confirm ensure do get see list count compare explain describe"
)
_PROSE = word_set("i we you he she they please will would should can could must to let's i'll we'll i'm")
_SECOND_THOUGHTS = word_set("but unless if instead actually only before first don't not never without except no or")
_NEARBY_CUTS = 16
_LONG_TEXT = 40  # words


@dataclass(frozen=True, slots=True)
class Clause:
    parsed: Parsed
    span: Span
    start: int  # in the sentence
    # The same clause over the next "and", for when the screen has that name: "click Save and Close".
    longer: tuple[Parsed, int] | None = None  # with where the sentence goes on after it


@dataclass(frozen=True, slots=True)
class Reading:
    clauses: tuple[Clause, ...]
    rest: str = ""  # from the first clause that is not understood

    @property
    def understood(self) -> bool:
        return bool(self.clauses) and not self.rest


class _Cut(NamedTuple):
    end: int  # of the clause before it
    start: int  # of the one after it
    links: tuple[str, ...]  # the words between them


class _Chain(NamedTuple):
    clause: Clause
    following: _Chain | None
    rest: int | None  # the first word that is not understood


def read(text: str, grammar: Grammar, contexts: Set[str] = frozenset()) -> Reading:
    sentence = Span.of(text)
    chain = _Reader(sentence, grammar, contexts).chain()
    if chain is None or (chain.rest is not None and _SECOND_THOUGHTS.intersection(sentence[chain.rest :].keys)):
        return Reading((), text)
    rest = "" if chain.rest is None else text[sentence.tokens[chain.rest].start :]
    clauses = []
    while chain:
        clauses.append(chain.clause)
        chain = chain.following
    return Reading(tuple(clauses), rest)


class _Reader:
    def __init__(self, sentence: Span, grammar: Grammar, contexts: Set[str]) -> None:
        self._sentence, self._grammar, self._contexts = sentence, grammar, contexts
        self._cuts = list(_cuts(sentence))
        self._ends = [cut.end for cut in self._cuts]
        self._chains: dict[int, _Chain | None] = {}
        self._verbless_chains: dict[tuple[int, str], _Chain | None] = {}
        self._understood: list[_Cut] = []  # cuts after which all is understood, last first

    def chain(self) -> _Chain | None:
        if not self._sentence:
            return None
        # From the right, so that each cut knows what follows it without recursion.
        for cut in reversed(self._cuts[:-1]):
            chain = self._chains[cut.start] = self._from(cut.start)
            if chain and chain.rest is None and cut.links and not chain.clause.parsed.open_text:
                self._understood.append(cut)
        return self._from(0)

    def _from(self, start: int, verb: tuple[Token, ...] = (), depth: int = 0) -> _Chain | None:
        """The clauses from this word on. `verb` is borrowed from the clause before."""
        opening = self._opening(start)
        if not verb and not self._grammar.begins(opening.tokens[0].key):
            candidates = list(islice(self._candidates(start), 3))
        else:
            candidates = list(self._candidates(start))
        readings = [(cut, parsed) for cut in candidates if (parsed := self._match(start, cut, verb))]
        # Whisper puts commas anywhere: "press control, shift, T".
        fixed = [index for index, (_, parsed) in enumerate(readings) if not parsed.free]
        first = fixed[-1] if fixed else 0
        if readings and "whole" in readings[0][1].command.traits:
            first = len(readings) - 1
        for index in range(first, len(readings)):
            cut, parsed = readings[index]
            longer = readings[index + 1] if index + 1 < len(readings) else None
            following = self._chains.get(cut.start)
            is_order = following is not None and self._is_order(following)
            clause = self._clause(start, cut, parsed, None if is_order else longer)
            if cut is self._cuts[-1]:
                return _Chain(clause, None, None)
            link = self._sentence.tokens[cut.end].start
            if cut.links and any(not _is_free(link, other) for _, other in readings[index + 1 :]):
                continue  # the "and" of "take a screenshot and save it as ..." is the sentence's own
            if longer and not cut.links and cut.end - start == 1 and not is_order:
                continue  # "Click, Save."
            if not following and depth < _NEARBY_CUTS:
                following = self._verbless(parsed, cut, verb or (opening.tokens[0],), depth + 1)
            if parsed.open_text:
                if following and self._ends_text(clause, cut, following):
                    return _Chain(clause, following, following.rest)
                if not following and self._may_end_text(clause, cut):
                    return None
            elif following:
                return _Chain(clause, following, following.rest)
            elif "then" in cut.links or self._opening(cut.start).tokens[0].key in _VERBS:
                return _Chain(clause, None, cut.start)
        return None

    def _verbless(self, before: Parsed, cut: _Cut, verb: tuple[Token, ...], depth: int) -> _Chain | None:
        """The clauses after the cut, if the first of them leaves out the verb of the one before."""
        may_follow = "then" in cut.links and self._opening(cut.start).tokens[0].key not in _VERBS
        traits = before.command.traits & ({"elliptical", "sequence"} if may_follow else {"elliptical"})
        if not traits:
            return None
        key = cut.start, verb[0].key
        if key not in self._verbless_chains:
            self._verbless_chains[key] = self._from(cut.start, verb, depth)
        chain = self._verbless_chains[key]
        return chain if chain and traits & chain.clause.parsed.command.traits else None

    def _candidates(self, start: int) -> Iterator[_Cut]:
        """The next few cuts and, for a long text, the last few that could end it."""
        first = bisect_right(self._ends, start)
        nearby = self._cuts[first : first + _NEARBY_CUTS]
        yield from nearby
        far = (*reversed(self._understood[:_NEARBY_CUTS]), self._cuts[-1])
        yield from (cut for cut in far if cut.end > nearby[-1].end)

    def _match(self, start: int, cut: _Cut, verb: tuple[Token, ...]) -> Parsed | None:
        span = self._sentence[start : cut.end]
        around = {"more": cut is not self._cuts[-1], "after": start > 0}
        contexts = {*self._contexts, *(context for context, holds in around.items() if holds)}
        return self._grammar.match(Span(span.sentence, (*verb, *span.tokens)) if verb else span, contexts)

    def _clause(self, start: int, cut: _Cut, parsed: Parsed, longer: tuple[_Cut, Parsed] | None) -> Clause:
        tokens = self._sentence.tokens
        other = None
        if longer and cut.links == ("and",) and parsed.closing in parsed.free and longer[0].end - cut.start <= 3:
            after = longer[0].start
            other = longer[1], tokens[after].start if after < len(tokens) else len(self._sentence.sentence)
        return Clause(parsed, self._sentence[start : cut.end], tokens[start].start, other)

    def _opening(self, start: int) -> Span:
        """The first few words from here, after any courtesies."""
        return list(beginnings(self._sentence[start : start + 16]))[-1]

    def _is_order(self, chain: _Chain) -> bool:
        """Whether nobody would dictate this clause."""
        words = list(beginnings(chain.clause.span))[-1]
        return len(words) > 1 and (not chain.clause.parsed.free or words.tokens[0].key in _DESKTOP_VERBS)

    def _ends_text(self, clause: Clause, cut: _Cut, following: _Chain) -> bool:
        if len(clause.span) > _LONG_TEXT:
            sure = following.rest is None and not following.clause.parsed.open_text
            return sure and bool(cut.links) and self._is_order(following)
        return "then" in cut.links or self._is_order(following) or not _is_prose(clause)

    def _may_end_text(self, clause: Clause, cut: _Cut) -> bool:
        """Whether what follows may be an order that is not understood: "type hello and make it bold"."""
        verbs = _DESKTOP_VERBS if _is_prose(clause) else _VERBS
        words = self._opening(cut.start)
        return bool(cut.links) and len(clause.span) <= _LONG_TEXT and len(words) > 1 and words.tokens[0].key in verbs


def _is_free(offset: int, parsed: Parsed) -> bool:
    return any(offset in extent for extent in parsed.free_extents)


def _is_prose(clause: Clause) -> bool:
    """Whether its text could go on with a verb of its own: "type I will come and open the door"."""
    words = Span.of(str(clause.parsed.open_text)).keys
    return len(words) > 12 or bool(_PROSE.intersection(words[:-1]))


def _cuts(sentence: Span) -> Iterator[_Cut]:
    tokens, text = sentence.tokens, sentence.sentence
    index = 1
    while index < len(tokens):
        before = tokens[index - 1]
        start = index
        while start < len(tokens) and tokens[start].key in _LINKS:
            start += 1
        marked = before.stop > before.end or "\n" in text[before.stop : tokens[index].start]
        # A closing mark may stand inside the quotation that it follows.
        if start < len(tokens) and (start > index or marked or (not before.key and text[before.end - 2] in ",.")):
            yield _Cut(index, start, tuple(token.key for token in tokens[index:start]))
        index = start + 1
    yield _Cut(len(tokens), len(tokens), ())
