"""The kinds of effect that need the user's yes."""

from enum import StrEnum


class Risk(StrEnum):
    RUN = "run"
    OVERWRITE = "overwrite"
    DELETE = "delete"
    DISCARD = "discard"
    SEND = "send"
    PAY = "pay"
    PUBLISH = "publish"
