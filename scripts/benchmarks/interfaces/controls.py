"""Pages of 10 to 10,000 buttons: one that shows, and the last."""

from itertools import product

from scripts.benchmarks.interfaces.jobs import TYPED, Job, compare, desk

_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfglmnrst", "aeiou")]
NAMES = ["".join(parts).capitalize() for parts in product(_SYLLABLES, repeat=3)][::12][:10_000]


def measure(table):
    with desk() as (stage, operate):
        page = stage.browse("<title>Empty</title>")
        for size in (10, 1000, 10_000):
            names = ["Harvest", *NAMES[: size - 2], "Orchard"]
            buttons = "".join(f"<button style='margin: 12px; width: 140px'>{name}</button>" for name in names)
            page.goto(f"<title>Stock</title>{buttons}<script>onclick = e => got = e.target.textContent</script>")
            compare(table, operate, _jobs(page, size))


def _jobs(page, size):
    def prepare():
        """With a change that makes sight read the page again."""
        page.evaluate(
            "got = ''; scrollTo(0, 0); document.querySelector('button').style.color = `hsl(${Date.now()} 99 20)`"
        )
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def job(name, goal, stock, **more):
        button = goal.split()[-1]
        return Job(
            name, goal, (*stock, ("click", button)), prepare, lambda: page.evaluate("got") == button, size, **more
        )

    to_the_end = ("xdotool", "key", "End", "sleep", 0.3)
    return [
        job("click one of {} buttons", "click Harvest", (), interfaces=TYPED if size > 1000 else ("cold", "Python")),
        job(
            "scroll to the last of {} buttons",
            "scroll to the bottom and click Orchard",
            (to_the_end,),
            rounds=1,
            interfaces=("Python",),
        ),
    ]
