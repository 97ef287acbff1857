import pytest

from assistant.commands.tier import Commands
from assistant.session.settings import load_settings


@pytest.fixture(scope="module")
def commands():
    return Commands(load_settings(None))
