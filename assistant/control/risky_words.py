"""What a control's label, or the question above it, says that pressing it will do."""

from __future__ import annotations

import re

from assistant.core.risks import Risk
from assistant.core.text import fold

# Folded words, in English, German, French and Spanish. The first risk that fits wins.
_VERBS = {
    Risk.DISCARD: r"do(n't| not) save|without saving|discard|revert|log ?out of the desktop|shut ?down|power off"
    r"|reboot|force quit|end (task|process)|kill|verwerfen|nicht speichern|ne pas enregistrer|descartar|no guardar",
    Risk.DELETE: r"delete|remove|erase|wipe|destroy|purge|shred|uninstall|to (the )?(trash|bin|wastebasket|recycle bin)"
    r"|empty (the )?(trash|bin|wastebasket|recycle bin)|clear (all|history|data|browsing)|close (my )?account"
    r"|factory reset|loschen|entfernen|supprimer|effacer|eliminar|borrar",
    Risk.OVERWRITE: r"overwrite|replace (the |existing )?(file|folder)|uberschreiben|ecraser|sobrescribir",
    Risk.PAY: r"pay|buy|purchase|order now|(place|confirm|complete|submit) (my |your |the )?(order|payment|booking)"
    r"|(make|authori[sz]e) (a )?payment|book now|check ?out|transfer|withdraw|donate|subscribe"
    r"|(be)?zahlen|kaufen|bestellen|payer|acheter|pagar|comprar",
    Risk.PUBLISH: r"publish|post|tweet|retweet|repost|deploy|go live|make public|veroffentlichen|publier|publicar",
    Risk.SEND: r"send|resend|submit|(ab)?senden|envoyer|enviar",
    Risk.RUN: r"^run|execute|ausfuhren|executer|ejecutar",
}
_LABELS = {risk: re.compile(rf"\b({verbs})\b") for risk, verbs in _VERBS.items()}
_WARNINGS = {
    Risk.OVERWRITE: re.compile(r"already exists|existiert bereits|existe deja|ya existe"),
    Risk.DELETE: re.compile(r"can ?not be undone|can't be undone|permanently|irreversibl"),
    Risk.DISCARD: re.compile(r"will be lost|may not be saved|\blose\b"),
}
_OFFER_TO_SAVE = re.compile(r"\bsave\b.*\?|unsaved|speichern\?|enregistrer.*\?|guardar.*\?")
_AGREES = re.compile(r"(yes|ok|okay|continue|confirm|proceed|apply|accept|replace|leave|reload|ja|oui|si|ersetzen)\b")
_REFUSES = re.compile(r"(no|nein|non)\b")
_LONGEST_LABEL = 8  # words; more is prose


def _plain(text: str) -> str:
    return fold(text).replace("’", "'").replace("_", "").strip(" .…:!")


def label_risk(label: str) -> Risk | None:
    plain = _plain(label)
    if len(plain.split()) > _LONGEST_LABEL:
        plain = " ".join(plain.split()[:2])
    if plain in ("trash", "bin"):
        return Risk.DELETE
    return next((risk for risk, verbs in _LABELS.items() if verbs.search(plain)), None)


def is_prompt(text: str) -> bool:
    """Whether this reads as a question or a warning, rather than as a label or as content."""
    return "?" in text or any(warning.search(_plain(text)) for warning in _WARNINGS.values())


def is_answer(label: str) -> bool:
    """Whether the label means nothing without its question."""
    return bool(_AGREES.match(_plain(label)) or _REFUSES.match(_plain(label)))


def answer_risk(label: str, prompt: str) -> Risk | None:
    """The risk of answering a prompt with a button such as Yes, OK or No."""
    answer, question = _plain(label), _plain(prompt)
    asked = next((risk for risk, verbs in _LABELS.items() if verbs.search(question)), None)
    if _OFFER_TO_SAVE.search(question) and not asked and not _WARNINGS[Risk.OVERWRITE].search(question):
        return Risk.DISCARD if _REFUSES.match(answer) or answer.startswith(("leave", "reload", "continue")) else None
    if not _AGREES.match(answer):
        return None
    return asked or next((risk for risk, warning in _WARNINGS.items() if warning.search(question)), None)
