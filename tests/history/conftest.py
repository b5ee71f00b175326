import pytest

from tests.history.folders import A, B
from tests.rig.saved_games import NOON, keep, played, prefix


@pytest.fixture
def home(tmp_path):
    return keep(tmp_path / "home", A, B, prefix(played("left"), 9), dates=[NOON, 0, NOON])


@pytest.fixture
def away(tmp_path):
    return tmp_path / "away"
