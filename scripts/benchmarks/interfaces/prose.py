"""English that nothing was tuned on: the manual of the language, which every Python carries."""

import re
from collections import Counter
from pydoc_data.topics import topics

_PLAIN = re.compile(r"(?<=\. )[A-Z][a-z]+(?: [a-z]+,?){6,24} [a-z]+\.")
SENTENCES = tuple(dict.fromkeys(_PLAIN.findall(" ".join(" ".join(topics.values()).split()))))
PROSE = " ".join(SENTENCES)


def recall(truth, text):
    wanted, found = (Counter(re.findall(r"\w+", words)) for words in (truth, text))
    return (wanted & found).total() / wanted.total()
