import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.support.audio", "tests.support.desktops", "tests.support.operating"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """No test reads the developer's settings or writes to their history. The model cache is shared."""
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("CONFIG", "DATA", "STATE"):
            patch.setenv(f"XDG_{kind}_HOME", str(tmp_path_factory.mktemp(kind.lower())))
        for name in [name for name in os.environ if name.startswith("OPERATE_")]:
            patch.delenv(name)
        yield
