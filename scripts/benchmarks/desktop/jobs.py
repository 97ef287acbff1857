"""Twenty everyday jobs. `{0}` and `{1}` are their values: the first set is taught, the others are replayed."""

import re
from collections.abc import Callable
from dataclasses import dataclass

LETTER = "alpha apple\nbravo berry\ncharlie cherry\ndelta date\n"
FILES = ("budget.txt", "minutes.txt", "poster.txt")
FOLDERS = ("Archive", "Clients", "Taxes")
SHEET = """<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" office:version="1.3"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>
<table:table table:name="Sheet1"><table:table-row><table:table-cell office:value-type="string"><text:p>Item</text:p>
</table:table-cell></table:table-row></table:table></office:spreadsheet></office:body></office:document>"""
PAGE = """<meta name=color-scheme content="light dark"><title>Front desk</title><body style="font: 15px sans-serif">
<script>did = []; note = (...what) => { did.push(what.join("|")); done.textContent = "Entries: " + did.length }</script>
<p id=done>Entries: 0<h2>Visitors</h2><label>Name <input id=visitor></label> <label>Phone <input id=phone></label>
<button onclick="note(visitor.value, phone.value)">Add visitor</button>
<h2>Lunch</h2><label>Bread <select id=bread><option>White<option>Rye<option>Spelt<option>Sourdough</select></label>
<span id=fillings><label><input type=checkbox>Ham</label><label><input type=checkbox>Egg</label>
<label><input type=checkbox>Cress</label><label><input type=checkbox>Tomato</label></span><button
onclick="note(bread.value, ...[...fillings.querySelectorAll(':checked')].map(e => e.labels[0].textContent))"
>Note lunch</button>
<h2>Keys</h2><table id=keys></table><script>keys.innerHTML = ["Ana", "Bo", "Cy", "Dagny", "Emeka"].map(name =>
`<tr><td>${name}<td><button onclick="note('lent', '${name}')">Lend</button>
<td><button onclick="note('back', '${name}')">Returned</button>`).join("")</script>
<h2>Heating</h2><label><input type=radio name=room value=Hall>Hall</label><label><input type=radio name=room
value=Studio>Studio</label><label><input type=radio name=room value=Attic>Attic</label>
<label>Degrees <input id=heat></label>
<button onclick="note(document.querySelector('[name=room]:checked').value, heat.value)">Adjust</button>
<details><summary>Notices</summary><label>Notice <textarea id=notice></textarea></label>
<button onclick="note(notice.value)">Pin up</button></details>"""


@dataclass(frozen=True)
class Job:
    application: str
    objective: str
    steps: str  # with " | " between them
    values: tuple
    expected: Callable  # from the values: how the world should then differ from before


def letter(change):
    return lambda *values: {"letter.txt": change(*values)}


def moved(name, to, keep=False):
    return {to: name} | ({} if keep else {name: None})


def noted(*parts):
    return {"page": ["|".join(parts)]}


JOBS = [
    Job(
        "editor",
        "jot down '{0}' as {1}",
        'press control n | type "{0}" | save it as {1} in Work',
        (("buy more tea", "todo.txt"), ("call Bo at 5, then rest", "plan.txt"), ("Grüße & thanks", "card.txt")),
        lambda text, name: {name: text},
    ),
    Job(
        "editor",
        "swap {0} for {1} in the letter",
        'press control r | type "{0}" into Search for | type "{1}" into Replace with | check Replace all in'
        " | click the Replace All button | click the Close button | press control s",
        (("apple", "pear"), ("cherry", "plum"), ("bravo", "echo")),
        letter(LETTER.replace),
    ),
    Job(
        "editor",
        "sign the letter as {0}",
        'press control end | type "Regards, {0}" | click File | click Save',
        (("Ana",), ("Bo Diddley",), ("Dagny",)),
        letter(lambda name: f"{LETTER}Regards, {name}"),
    ),
    Job(
        "editor",
        "shout the word {0}",
        'press control f | type "{0}" | press enter | press escape | click Edit | click Convert | click To Uppercase'
        " | press control s",
        (("berry",), ("delta",), ("charlie",)),
        letter(lambda word: LETTER.replace(word, word.upper())),
    ),
    Job(
        "editor",
        "head the letter with '{0}'",
        'press control home | type "{0}" | press enter | press control s',
        (("Shopping list",), ("Minutes of 3 May",), ("Draft (do not send)",)),
        letter(lambda title: f"{title}\n{LETTER}"),
    ),
    Job(
        "files",
        "start a project called {0}",
        'press control shift n | type "{0}" | click OK',
        (("Garden",), ("Roof repair",), ("Trip 2027",)),
        lambda name: {name: "folder"},
    ),
    Job(
        "files",
        "relabel {0} as {1}",
        'click {0} | press f2 | select all | type "{1}" | click OK',
        (("budget.txt", "costs.txt"), ("poster.txt", "flyer.txt"), ("minutes.txt", "notes.md")),
        moved,
    ),
    Job(
        "files",
        "file {0} under {1}",
        "click {0} | cut | double click {1} | paste",
        (("budget.txt", "Taxes"), ("poster.txt", "Clients"), ("minutes.txt", "Archive")),
        lambda name, folder: moved(name, f"{folder}/{name}"),
    ),
    Job(
        "files",
        "back up {0} to {1}",
        "right click {0} | click Copy | double click {1} | click Edit | click Paste",
        (("minutes.txt", "Archive"), ("budget.txt", "Clients"), ("poster.txt", "Taxes")),
        lambda name, folder: moved(name, f"{folder}/{name}", keep=True),
    ),
    Job(
        "calculator",
        "total up {0} and {1}",
        'click 1 | click 2 | click "+" | click 3 | click 0 | click "="',
        (("12", "30"), ("7", "458"), ("906", "15")),
        lambda a, b: {"display": str(int(a) + int(b))},
    ),
    Job(
        "calculator",
        "split {0} between {1}",
        'type "{0}/{1}" | press enter',
        (("84", "4"), ("1200", "16"), ("96", "3")),
        lambda a, b: {"display": str(int(a) // int(b))},
    ),
    Job(
        "calculator",
        "give me the square of {0}",
        'type "{0}" | click "*" | type "{0}" | click "="',
        (("13",), ("7",), ("25",)),
        lambda a: {"display": str(int(a) ** 2)},
    ),
    Job(
        "browser",
        "sign in the visitor {0} with phone {1}",
        'type "{0}" into Name | type "{1}" into Phone | click Add visitor',
        (("Ana", "5550100"), ("Renée O'Neil", "5550177"), ("Bo", "5550142")),
        noted,
    ),
    Job(
        "browser",
        "put me down for {0} with {1}",
        "choose {0} from Bread | check Ham | check Cress | click Note lunch",
        (("Rye", "Ham and Cress"), ("Sourdough", "Egg, Cress and Tomato"), ("Spelt", "Egg")),
        lambda bread, fillings: noted(bread, *re.split(", | and ", fillings)),
    ),
    Job(
        "browser",
        "hand a key to {0}",
        "click Lend next to {0}",
        (("Bo",), ("Emeka",), ("Ana",)),
        lambda name: noted("lent", name),
    ),
    Job(
        "browser",
        "heat the {0} to {1} degrees",
        'click {0} | type "{1}" into Degrees | click Adjust',
        (("Hall", "19"), ("Attic", "16"), ("Studio", "21.5")),
        noted,
    ),
    Job(
        "browser",
        "announce '{0}'",
        'click Notices | type "{0}" into Notice | click Pin up',
        (("Fire drill at noon",), ("Lift is out, take the stairs",), ("Cake!",)),
        noted,
    ),
    Job(
        "spreadsheet",
        "store {0} at {1}",
        'press control shift f5 | type "{1}" | press enter | type "{0}" | press enter | press control s',
        (("42", "B3"), ("1750", "D7"), ("9", "C2")),
        lambda value, cell: {cell: value},
    ),
    Job(
        "spreadsheet",
        "title the sheet {0}",
        'click the Sheet menu | click Rename Sheet | type "{0}" | click OK | press control s',
        (("Spring",), ("Costs 2027",), ("Rota",)),
        lambda name: {"sheet": name},
    ),
    Job(
        "spreadsheet",
        "log the expense {0} at {1}",
        'press control home | press down | type "{0}" | press tab | type "{1}" | press enter | press control s',
        (("Coffee", "3"), ("Train fare", "48"), ("Paper", "12")),
        lambda item, cost: {"A2": item, "B2": cost},
    ),
]
