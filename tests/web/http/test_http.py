"""The public HTTP interface, and what it does with bad requests."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crib_board.engine.rules import PRESETS, SETTINGS
from crib_board.engine.setup import make_setup
from crib_board.web import PortUnavailable
from tests.helpers.web import TIMEOUT, TableBoard

FIVE = {"key": "5"}


def test_the_state_is_the_public_one(board):
    board.client.press("K 7")
    assert board.client.press("8") == board.client.state() | {"refused": []}
    state = board.client.state()
    assert sum(state.pop("chances") or [1]) == pytest.approx(1, abs=0.01)
    assert state == {
        "phase": "play",
        "scores": [0, 0, 2],
        "names": ["Ann", "Bob", "Cy"],
        "dealer": 1,
        "turn": 1,
        "count": 15,
        "winner": None,
        "skunked": [],
        "double_skunked": [],
        "mode": "cards",
        "legs": [0, 0, 0],
        "match_points": [0, 0, 0],
        "match_winners": [],
        "saved": True,
        "revision": 3,
    }


def test_a_refused_key_is_200_with_the_reason(board):
    (refused,) = board.client.press("K go")["refused"]
    assert (refused["position"], refused["key"]) == (1, "GO")
    assert refused["reason"] == board.table.view.lines[-1].text


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "text/plain", None])
def test_a_program_may_send_any_content_type(board, kind):
    headers = {"Content-Type": kind} if kind else {}
    assert board.client.post("/api/keys", b'\xef\xbb\xbf{"key":"t"}', headers).status == 200
    assert board.table.view.screen.starter == 10


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "JSON"),
        (b"key=5", 400, "malformed"),
        (b'{"key": "5"} x', 400, "trailing"),
        (b'["5"]', 400, "Expected `object`"),
        (b"{}", 400, "missing required field `key`"),
        (b'{"key": 5}', 400, "Expected `str`"),
        (b'{"key": null}', 400, "Expected `str`"),
        (b'{"key": "11"}', 400, "unknown key '11'"),
        (b'{"key": "5 5"}', 400, "unknown key"),
        (b'{"key": "\\ud800"}', 400, "JSON"),
        (b'{"key": "\xff"}', 400, "UTF-8"),
        (b'{"key": "5", "revision": "0"}', 400, "revision"),
        (b'{"key": "5", "revision": true}', 400, "revision"),
        (b'{"key": "5", "id": []}', 400, "id"),
        (b'{"key": "5", "id": "%s"}' % (b"x" * 65), 400, "id"),
        (b'{"key": "5", "x": ' + b"[" * 4000, 400, "The body"),
        (b'{"key": "5"}'.ljust(4097), 413, "4,096 bytes"),
        (b'{"key": "5"}'.ljust(3_000_000), 413, "4,096 bytes"),
        ([b'{"key": "5"}', *[b" " * 1000] * 5], 413, "4,096 bytes"),  # a list is sent chunked
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_body_is_refused_with_its_cause(board, body, status, cause):
    answer = board.client.post("/api/keys", body, {"Connection": "keep-alive"})
    assert (answer.status, board.table.view.presses) == (status, 0)
    assert cause in answer.json["error"]


def test_a_body_at_the_limit_is_taken_whole_or_chunked(board):
    assert board.client.post("/api/keys", b'{"key": "5"}'.ljust(4096)).status == 200
    assert board.client.post("/api/keys", [b'{"key"', b': "6"}']).json["count"] == 6


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)
FIELDS = "key id revision names players mode preset settings abandon code everyone"
FIELDS += " dealer seconds from_page choices"


@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["keys", "names", "game", "pair", "unpair", "choices", "time"]),
    st.dictionaries(st.sampled_from(FIELDS.split()), JSON, max_size=2),
)
def test_no_json_is_a_server_error(board, route, body):
    answer = board.client.post(f"/api/{route}", body)
    assert answer.status == 200 or (400 <= answer.status < 500 and answer.json["error"])


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://127.0.0.1:PORT.elsewhere.example"},
        {"Host": "elsewhere.example:PORT"},
        {"Host": "localhost.elsewhere.example"},
        {"Host": "elsewhere.example@localhost"},
        {"Host": "elsewhere.example:PORT", "Origin": "http://elsewhere.example:PORT"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
    ids=str,
)
def test_another_site_can_neither_press_nor_read(board, headers):
    headers = {k: v.replace("PORT", str(board.server.port)) for k, v in headers.items()}
    assert board.client.post("/api/keys", FIVE, headers).status == 403
    assert board.client.get("/api/state", headers).status == 403
    assert board.table.view.presses == 0


@pytest.mark.parametrize("host", ["localhost:8121", "127.0.0.1:9000", "LOCALHOST"])
def test_its_own_pages_can_press_even_through_a_tunnel(board, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert board.client.post("/api/keys", FIVE, headers).status == 200


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/keys", 405),
        ("/api/history/games/some-id/delete", 405),
        ("/nowhere", 404),
        ("/api/statement", 404),
        ("/static/..%2fserver.py", 404),
        ("/static/%00.js", 404),
        ("/static/..", 404),
    ],
)
def test_a_wrong_path_or_method_says_so(board, path, status):
    answer = board.client.get(path)
    assert answer.status == status
    assert answer.json["error"]


def test_every_answer_carries_the_strict_policy(board):
    for path in ("/", "/watch", "/static/board/board.js", "/api/state", "/nowhere"):
        policy = board.client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy


def test_every_link_in_the_header_leads_to_a_page_that_marks_it(board):
    links = re.findall(rb'<a href="(.*?)"', board.client.get("/").body)
    assert len(links) >= 5
    for link in links:
        assert b'<a href="%s" aria-current' % link in board.client.get(link.decode()).body


def test_a_retry_does_not_press_twice(board):
    board.client.press("K")
    first = board.client.post("/api/keys", {"key": "5", "id": "a", "revision": 1})
    board.client.press("6")
    again = board.client.post("/api/keys", {"key": "5", "id": "a", "revision": 1})
    assert (again.status, again.json) == (200, first.json)
    assert board.client.post("/api/keys", {"key": "7", "id": "a"}).status == 400
    assert board.client.state()["count"] == 11


def test_nor_does_a_retry_while_the_first_is_being_saved(board):
    board.held = []
    body = b'{"key": "5", "id": 1}'
    with board.client.connect() as gave_up:
        gave_up.sendall(b"POST /api/keys HTTP/1.0\r\nContent-Length: 21\r\n\r\n" + body)
        assert board.asked.acquire(timeout=TIMEOUT)
    with ThreadPoolExecutor() as pool:
        retry = pool.submit(board.client.post, "/api/keys", body)
        for _ in range(5):
            board.client.state()
        assert not retry.done()
        board.held.pop()()
        assert retry.result(TIMEOUT).json["phase"] == "play"
    assert board.table.view.presses == 1


def test_a_press_against_an_old_state_is_409_with_the_new_one(board):
    seen = board.client.state()["revision"]
    board.client.press("K")
    answer = board.client.post("/api/keys", FIVE | {"revision": seen})
    assert (answer.status, answer.json["count"]) == (409, 0)
    assert (
        board.client.post("/api/keys", FIVE | {"revision": answer.json["revision"]}).status == 200
    )


def test_names_are_escaped_and_come_back_whole(board):
    names = ["<b>Zoë</b>", 'Bob & "Co"', "李"]
    answer = board.client.post("/api/names", {"names": names})
    assert answer.json["names"] == names
    assert b"<" not in answer.body


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("names", {"names": ["Ann"]}, "3 names"),
        ("names", {"names": ["x" * 41, "Bob", "Cy"]}, "too long"),
        ("game", {"preset": "five-card", "players": 3}, "for 2 players"),
        ("game", {"settings": {"target": "500"}}, "31 to 121"),
        ("game", {"players": 10**9}, "2, 3, 4 or 6"),
    ],
)
def test_a_form_that_makes_no_sense_is_refused(board, route, body, cause):
    answer = board.client.post(f"/api/{route}", body)
    assert answer.status == 400
    assert cause in answer.json["error"]
    assert board.client.state()["names"] == ["Ann", "Bob", "Cy"]


def test_abandoning_a_game_must_be_confirmed(board):
    assert board.client.post("/api/game", {"players": 4}).status == 200
    board.client.press("K 7")
    assert board.client.post("/api/game", {"players": 2}).status == 428
    assert board.client.state()["count"] == 7
    answer = board.client.post("/api/game", {"players": 2, "abandon": True})
    assert (answer.json["scores"], answer.json["phase"]) == ([0, 0], "starter")


def test_every_game_that_the_form_offers_can_be_started(board):
    offered = board.client.get("/api/rules").json
    assert (list(dict(offered["presets"])), list(offered["settings"])) == ([*PRESETS], [*SETTINGS])
    for preset in PRESETS:
        form = board.client.post("/api/choices", {"preset": preset}).json
        for players, _ in form["players"]:
            edit = {"choices": form["choices"], "players": int(players)}
            settings = board.client.post("/api/choices", edit).json["settings"]
            game = {"preset": preset, "players": int(players), "settings": settings}
            assert board.client.post("/api/game", game).status == 200
            assert board.table.view.options == settings


def test_a_port_in_use_is_a_clear_error(board, tmp_path):
    with pytest.raises(PortUnavailable, match=f"port {board.server.port}: it is in use"):
        TableBoard(make_setup(), tmp_path, board.server.port)
