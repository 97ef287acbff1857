import pytest

from tests.desktop.contract import Contract
from tests.support.editing import MousepadRig


class TestX11(Contract):
    @pytest.fixture
    def rig(self, stage):
        return MousepadRig(stage)
