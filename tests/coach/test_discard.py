import json
from random import Random
from statistics import fmean

import pytest
from click.testing import CliRunner

from crib_board import parse_cards, score_hand
from crib_board.cli import main
from crib_board.table.autoplay import PACK


def run(words):
    return CliRunner().invoke(main, ["discard", *words.split()])


def throws(words):
    return json.loads(run(f"{words} --json").stdout)


@pytest.mark.parametrize(
    ("dealt", "more", "count"),
    [
        ("5H 5C 6S 7D JD KC", "", 15),
        ("2H 4H 9H JH JS KH", "--own-crib", 15),
        ("5H 5C 5S 5D JD", "--players 3", 5),
        ("AS 2S 3S JS QD", "--players 4 --own-crib", 5),
        ("AS 2S 3S JS QD", "--rules five-card", 10),
    ],
)
def test_the_hand_is_the_exact_mean_over_the_starters(dealt, more, count):
    found, cards = throws(f"{dealt} {more}"), parse_cards(dealt)
    assert len(found) == count
    assert [each["net"] for each in found] == sorted((e["net"] for e in found), reverse=True)
    for each in found:
        assert list(each) == ["throw", "keep", "hand", "crib", "net"]
        assert sorted(each["throw"] + each["keep"]) == sorted(dealt.split())
        keep = parse_cards(" ".join(each["keep"]))
        points = [score_hand(keep, cut).points for cut in PACK if cut not in cards]
        assert each["hand"] == pytest.approx(fmean(points))
        assert each["crib"] > 0
        sign = 1 if "--own-crib" in more else -1
        assert each["net"] == pytest.approx(each["hand"] + sign * each["crib"])


def test_whose_crib_it_is_changes_the_throw():
    dealt = "5H 5C 7S 8D 8H 9C"
    assert throws(f"{dealt} --own-crib")[0]["throw"] == ["5H", "5C"]
    assert throws("5H 2C 7S 8D 8H KC --own-crib")[0]["throw"] == ["5H", "KC"]
    assert throws("5H 2C 7S 8D 8H KC")[0]["throw"] == ["2C", "KC"]


def test_the_crib_allows_for_the_cards_kept_and_for_suits():
    def crib(dealt):
        throw = dealt.split()[:2]
        return next(each["crib"] for each in throws(dealt) if each["throw"] == throw)

    assert crib("5H 5C AS 2D 8H 9C") > crib("5H 5C 10S JD QH KC") + 0.5
    assert crib("2H 9H AS 3D 8S KC") == pytest.approx(crib("2H 9C AS 3D 8S KH") + 0.04, abs=0.02)
    assert crib("JH 2C AS 3D 8S 6C") > crib("J 2 A 3 8 6") + 0.25


def test_a_losing_game_keeps_the_least_and_a_cap_cuts_the_crib():
    assert throws("5H 5C 6S 7D JD KC --rules losing")[0]["hand"] < 4
    capped, plain = (throws(f"7 7 8 8 5 --own-crib --rules {r}") for r in ("lowball", "standard"))
    assert capped[0]["crib"] < plain[0]["crib"] - 1


@pytest.mark.parametrize(
    "written", ["5h5c6s7djdkc", "H5 C5 S6 D7 DJ CK", "[5♥, 5♣, 6♠, 7♦, J♦, K♣]"]
)
def test_cards_are_read_as_score_reads_them(written):
    assert throws(written) == throws("5H 5C 6S 7D JD KC")


def test_bare_ranks_are_counted_without_suits_and_it_says_so():
    assert "Suits were not counted" in run("5 5 6 7 J K").stdout
    assert throws("5 5 2 9 J Q")[0]["keep"] == ["5", "5", "J", "Q"]


@pytest.mark.parametrize(
    ("dealt", "count"),
    [("5 5 5 J 2 3", 7), ("5 J 5 J 5 J", 3), ("5H 5C 5 J 2 3", 7), ("5 5 5 5 J", 2)],
)
def test_cards_that_cannot_be_told_apart_make_one_throw(dealt, count):
    found = [" ".join(sorted(each["throw"])) for each in throws(dealt)]
    assert len(found) == len(set(found)) == count


def test_the_text_lines_up():
    cards = " ".join(map(str, Random(1).sample(PACK, 6)))
    lines = run(f"{cards} --own-crib").stdout.splitlines()
    assert lines[0].split() == ["Throw", "Keep", "Hand", "Your", "crib", "Net"]
    assert len(lines) == 16 and len({len(line) for line in lines}) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("5H 5H 6S 7D JD KC", "5H"),
        ("5H 5C 6S 7D JD ZZ", "ZZ"),
        ("5H 5C 6S 7D", "expected 5 cards for 3 players or 6 cards for 2 players, not 4"),
        ("5H 5C 6S 7D JD --players 2", "expected 6 cards for 2 players, not 5"),
        ("5H 5C 6S 7D JD KC --players 3", "expected 5 cards for 3 players, not 6"),
        ("5H 5C 6S 7D --players 6", "nobody throws"),
        ("5H 5C 6S 7D JD --players 5", "players"),
        ("5H 5C 6S 7D JD --rules nine-card", "unknown rules"),
    ],
)
def test_bad_input_exits_2_with_the_cause(words, cause):
    result = run(words)
    assert result.exit_code == 2 and cause in result.stderr and not result.stdout
