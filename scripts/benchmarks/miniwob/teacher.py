"""The person who teaches each task. Like a person, and unlike the assistant, it may study the page."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from tests.support.waiting import wait_for


@dataclass(frozen=True)
class Pointed:
    """A click on something that has no name to say."""

    element: str  # JavaScript


@dataclass(frozen=True)
class Lesson:
    steps: Callable
    examples: tuple  # one test of an episode for each demonstration


LESSONS = {}


def anything(sentence, page):
    return True


def saying(pattern):
    return lambda sentence, page: re.search(pattern, sentence)


def lesson(task, *examples):
    assert len(examples) <= 2
    return lambda steps: LESSONS.setdefault(task, Lesson(steps, examples or (anything,)))


def quoted(sentence):
    return re.findall(r'"([^"]*)"', sentence)


def texts(page, selector):
    return page.evaluate(f"[...document.querySelectorAll({selector!r})].map(e => e.textContent.trim())")


def row(rows, label, name, part):
    named = f"e => e.querySelector({label!r}).textContent == {name!r}"
    return f"[...document.querySelectorAll({rows!r})].find({named}).querySelector({part!r})"


@lesson("click-button")
def _(sentence, page):
    yield f'click the "{quoted(sentence)[0]}" button'


@lesson("click-link")
def _(sentence, page):
    yield f'click the link "{quoted(sentence)[0]}"'


@lesson("click-button-sequence")
def _(sentence, page):
    yield from ("click the ONE button", "click the TWO button")


@lesson("click-checkboxes", saying(","))
def _(sentence, page):
    yield from (f'check "{name}"' for name in re.match(r"Select (.*) and", sentence)[1].split(", "))
    yield "click Submit"


@lesson("click-option")
def _(sentence, page):
    yield from (f'click the "{sentence.split()[1]}" radio button', "click Submit")


@lesson("choose-list")
def _(sentence, page):
    option = re.match(r"Select (.*) from", sentence)[1]
    yield from (f'choose "{option}" from the dropdown', "click Submit")


@lesson("click-dialog-2", saying('"OK"'), saying('"x"'))
def _(sentence, page):
    yield f"click the {quoted(sentence)[0].replace('x', 'Close')} button in the dialog"


@lesson("click-tab")
def _(sentence, page):
    yield f'click the "{re.search("Tab #.", sentence)[0]}" tab'


@lesson("click-collapsible", anything, anything)
def _(sentence, page):
    yield from (f'click "{texts(page, "h3")[0]}"', "click the Submit button")


@lesson("click-menu", saying(">"))
def _(sentence, page):
    *path, last = sentence.removeprefix("Select ").split(">")
    yield from (f'hover over "{name}"' for name in path)
    yield f'click "{last}"'


@lesson("enter-text")
def _(sentence, page):
    yield from (f'type "{quoted(sentence)[0]}" into the text field', "click Submit")


@lesson("focus-text")
def _(sentence, page):
    yield "click the text field"


@lesson("login-user")
def _(sentence, page):
    user, password = quoted(sentence)
    yield from (f'type "{user}" into Username', f'type "{password}" into Password', "click Login")


def folder_of(sentence, page):
    """The top folder that the wanted name is hidden in, if it is hidden."""
    return page.evaluate(
        f"(all => all.some(e => e.offsetParent) ? '' : all[0].closest('#tree > li').querySelector('span').textContent)"
        f"([...document.querySelectorAll('#tree span')].filter(e => e.textContent == {quoted(sentence)[0]!r}))"
    )


@lesson("navigate-tree", folder_of)
def _(sentence, page):
    yield from (f'click "{folder_of(sentence, page)}"', f'click "{quoted(sentence)[0]}"')


@lesson("search-engine", saying("2nd|3rd"))
def _(sentence, page):
    yield from (f'type "{quoted(sentence)[0]}" into the text field', "click the Search button")
    yield f"click the {'second' if '2nd' in sentence else 'third'} link"


@lesson("social-media", saying('"(Report|Embed Tweet)"'), saying('"Like"'))
def _(sentence, page):
    user, action = re.search(r"@\S+(?=,)", sentence)[0], quoted(sentence)[0]
    yield Pointed(row(".media", ".username", user, ".like" if action == "Like" else ".more"))
    if action != "Like":
        yield f'click "{action}"'


def showing(text):
    return lambda sentence, page: text in page.evaluate("area.innerText")


@lesson("multi-layouts", showing("Genre:"), showing("Released Date"))
def _(sentence, page):
    values = re.match(r"Search for (.*) movies directed by (.*) from year (\d+)", sentence).groups()
    plain = showing("Genre:")(sentence, page)
    fields = ("Genre", "Director", "Year") if plain else ("Movie Genre", "Director Name", "Released Date")
    yield from (f'type "{value}" into "{field}"' for value, field in zip(values, fields, strict=True))
    yield f'click the "{texts(page, "#area button")[0]}" button'


def sender(sentence):
    return re.search(r"by (\S+) and", sentence)[1]


@lesson("email-inbox-reply")
def _(sentence, page):
    yield from (f'click "{sender(sentence)}"', "click Reply", f'type "{quoted(sentence)[0]}" into the text area')
    yield Pointed("document.querySelector('#send-reply')")


@lesson("email-inbox-delete")
def _(sentence, page):
    yield Pointed(row(".email-thread", ".email-sender", sender(sentence), ".trash"))


def suggestion(page, airport):
    return wait_for(lambda: [text for text in texts(page, ".ui-menu-item") if f"({airport})" in text])[-1]


@lesson("book-flight-nodelay", saying(r"cheapest.* from: [A-Z]{3} to: [A-Z]{3} on 1[01]/(1[3-9]|2)"))
def _(sentence, page):
    origin, destination, written = re.search(r"from: (.*) to: (.*) on (.*)\.", sentence).groups()
    for field, airport in (("From", origin), ("To", destination)):
        yield f'type "{airport}" into the {field} field'
        yield f'click "{suggestion(page, airport)}"'
    day = datetime.strptime(written, "%m/%d/%Y")
    yield "click the third text field"
    yield from ["click Prev"] * (12 - day.month)
    yield from (f'click the link "{day.day}"', "click the Search button")
    cheapest = min(texts(page, ".flight-price"), key=lambda label: int(label.rpartition("$")[2]))
    yield f'click the "{cheapest}" button'
