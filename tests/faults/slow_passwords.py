"""Passwords are typed by every route, and then looked for in all that the assistant wrote, printed and said."""

import asyncio
import json
import re
import time
from pathlib import Path

from websockets.sync.client import connect

from assistant.history.export import Format, export
from assistant.history.store import History
from tests.support.audio import VirtualAudio, words_in
from tests.support.club import CLUB
from tests.support.operating import CACHE
from tests.support.records import settings_in
from tests.support.serving import TOKEN, Server

VOICE = "en_US-ljspeech-medium"


async def export_all(victim):
    async with History(settings_in(victim.data)) as history:
        for run in await history.runs(100):
            for form in Format:
                await export(history, await history.find(run.id), form, victim.folder / f"{run.id}{form.suffix}")


class Sweep:
    def __init__(self, victim):
        self.page, self.passwords = victim.stage.browse(CLUB), []
        self._victim, self._since = victim, time.time()

    def typed(self):
        """Whatever has arrived in the field is a password from now on, also if it was misheard."""
        password = max(re.findall(r"\w+", self.page.evaluate("secret.value").lower()), key=len, default="")
        assert len(password) > 4
        self.passwords.append(password)
        self.page.evaluate("secret.value = ''")

    def assert_absent(self, **texts):
        """Call it while the assistant runs, so that the write-ahead log is there too."""
        victim = self._victim
        asyncio.run(export_all(victim))
        files = [path for folder in (victim.folder, victim.environment["TMPDIR"]) for path in Path(folder).rglob("*")]
        files += [path for path in Path(CACHE, "operate").rglob("*") if path.lstat().st_mtime > self._since]
        places = {str(path): path.read_bytes() for path in files if path.is_file()}
        assert all(any(name.endswith(end) for name in places) for end in ("-wal", ".toml", ".html"))
        places |= {name: text.encode() for name, text in texts.items()}
        assert any(b"Access" in content for content in places.values())
        found = [
            (word, name)
            for name, content in places.items()
            for word in self.passwords
            if word.encode() in content.lower()
        ]
        assert not found
        victim.report(
            f"None of {len(self.passwords)} is in {len(places) - len(texts)} files, or in the {' or '.join(texts)}."
        )


def test_passwords_are_spoken_as_commands_as_dictation_and_to_a_skill(victim):
    sweep = Sweep(victim)
    with VirtualAudio() as audio, audio.recording() as speaker:
        running = victim.start("--voice", "--log-level", "debug", **audio.environment)
        running.next("listening")

        def say(*sentences, until="finished"):
            for sentence in sentences:
                running.await_silence()
                audio.say(sentence, VOICE)
                running.next(until)

        say(
            "Type marmalade into Access.", "What did you just do?", "Remember that as open sesame.", "Read this window."
        )
        sweep.typed()
        say("Type pumpkin.", "Repeat that.")
        sweep.passwords.append("pumpkin")
        sweep.typed()
        say("Type password hospital.")
        sweep.typed()
        say("Begin dictation.", "Strawberry.", "Stop dictation.")
        sweep.typed()
        say("Sign in as Peter with password umbrella.")
        sweep.typed()
        running.tell("open sesame")
        running.next("asked")
        audio.say("Operate, crocodile.", VOICE)
        running.next("finished", status="success")
        sweep.typed()
        running.await_silence()
        speech = words_in(speaker.samples)
        assert "password" in speech
        sweep.assert_absent(events=json.dumps(running.events), speech=speech)


def test_passwords_are_sent_to_the_api_as_secrets_as_text_and_to_a_skill(stage, victim):
    sweep, answers, events = Sweep(victim), [], []
    variables = {**victim.environment, "OPERATE_LOG_LEVEL": "debug"}
    with Server(victim.folder, headless=False, **variables) as server:
        address, headers = f"ws{server.url[4:]}/api/events", {"Authorization": f"Bearer {TOKEN}"}
        with connect(address, additional_headers=headers, proxy=None, max_queue=None) as viewer:
            for objective, secrets in (
                ("type {word} into Access", {"word": "marmalade1"}),
                ("type pumpkin22 into Access and verify that pumpkin22 is visible", {}),
                ("click Access, type hospital3 and click the Missing button", {}),
                ("set Access to strawberry4", {}),
                ("sign in as Peter with password umbrella5", {}),
                ("sign in as Peter with password {password}", {"password": "crocodile6"}),
            ):
                job = server.run(objective, secrets=secrets)
                sweep.typed()
                answers += [json.dumps(job), server.curl(f"/api/runs/{job['job_id']}").body.decode()]
            answers.append(server.curl("/api/tests", {"objective": 1, "secrets": {"a b": "marmalade1"}}).body.decode())
            answers += [server.curl(path).body.decode() for path in ("/api/tests", "/api/runs", "/api/screen")]
            while "".join(events).count('"event": "finished"') < 6:
                events.append(viewer.recv(30))
        sweep.assert_absent(answers="".join(answers), events="".join(events))
