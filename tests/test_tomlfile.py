"""A misspelt setting is refused, however deep in a file it is."""

import msgspec
import pytest

from crib_board.daemon.config import Config
from crib_board.league.files.season_file import GivenSeason
from crib_board.views.layout import _LayoutFile


@pytest.mark.parametrize("shape", [Config, GivenSeason, _LayoutFile])
def test_no_table_takes_unknown_settings(shape):
    tables = msgspec.json.schema(shape)["$defs"]
    assert len(tables) > 1
    assert [name for name, table in tables.items() if table.get("additionalProperties", True)] == []
