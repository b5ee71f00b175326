"""What the form for a new game shows. The engine decides it all, so the page knows no rules."""

from msgspec import Struct
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response

from crib_board.engine.choices import MORE_WAYS, PLAYER_COUNTS, WAY_NOTES, WAYS_TO_PLAY, Choices
from crib_board.engine.mention import mention, plain
from crib_board.engine.rules import (
    PRESETS,
    SETTINGS,
    house_settings,
    make_rules,
    preset_named,
    settings_of,
)
from crib_board.engine.setup import NAME_LIMIT, default_names, make_setup
from crib_board.table.view import View
from crib_board.web.http.deferred import LazyRoute
from crib_board.web.http.guard import json_response, read_json, refusals, require_presser
from crib_board.web.live.feed import Feed

Offer = list[tuple[str, str]]  # each value, and its label

_WORDS = {"true": "yes", "false": "no"}


class Edit(Struct):
    """One change to the form. With no `choices`, it is being opened."""

    choices: Choices | None = None
    preset: str | None = None
    players: int | None = None
    settings: dict[str, str] = {}
    carry_on_without: int | None = None  # takes the game's scores, less this seat's. 0 is nobody


class NewGameForm(Struct):
    choices: Choices
    players: Offer
    stock_names: tuple[str, ...]
    settings: dict[str, str]  # every one, as it would be played
    changed: int  # how many differ from the preset's
    tally: str  # in words, if there is one
    tally_fits: bool
    sides: list[list[int]]  # the seats of each
    carry_on: Offer  # the ways to go on from the scores on the board


def usual_choices(view: View) -> Choices:
    assert view.choices
    return view.choices


def tally_in_words(view: View) -> str:
    points = tally.points if (tally := usual_choices(view).tally) else ()
    sides = zip(view.sides, points, strict=False)
    return plain(", ".join(f"{mention(side.name)} {each}" for side, each in sides))


def routes(feed: Feed) -> list[LazyRoute]:
    async def rules(request: Request) -> Response:
        return json_response(_on_offer() | {"names": feed.scene.view.prefs.names})

    async def edit(request: Request) -> Response:
        require_presser(request)
        asked = await read_json(request, Edit)
        with refusals():
            return json_response(_form(asked, feed.scene.view))

    return [LazyRoute("/api/rules", rules), LazyRoute("/api/choices", edit, methods=["POST"])]


def _form(edit: Edit, view: View) -> NewGameForm:
    # An evening's tally runs on unless the players say otherwise. A match is ended by a new game.
    usual = usual_choices(view)
    opened = replace(usual, keep_tally=view.options["legs"] == "none")
    choices = replace(edit.choices or opened, tally=usual.tally)
    if edit.carry_on_without is not None:
        choices = _carried_on(choices, view, edit.carry_on_without)
    if edit.preset is not None:
        choices = choices.with_preset(edit.preset)
    if edit.players is not None:
        choices = choices.with_players(edit.players)
    if "legs" in edit.settings:
        choices = replace(choices, keep_tally=False)
    choices = choices.with_settings(edit.settings)
    preset, rules = preset_named(choices.preset), make_rules(choices.preset, choices.settings)
    return NewGameForm(
        choices,
        [
            (str(n), "Four, one sits out" if rules.sitter else PLAYER_COUNTS[n])
            for n in preset.players
        ],
        default_names(choices.players, rules.sitter),
        settings_of(rules),
        len(house_settings(rules)),
        tally_in_words(view),
        choices.tally_fits,
        _seats_by_side(choices.players),
        _ways_to_carry_on(view),
    )


def _seats_by_side(players: int) -> list[list[int]]:
    setup = make_setup(players)
    return [list(setup.seats_of(side)) for side in range(1, setup.sides + 1)]


def _ways_to_carry_on(view: View) -> Offer:
    if view.at_stake != "game":
        return []
    leavers = enumerate(view.names if len(view.people) == 3 else (), 1)
    return [("0", "As on the board"), *((str(seat), f"Without {name}") for seat, name in leavers)]


def _carried_on(choices: Choices, view: View, leaving: int) -> Choices:
    if str(leaving) not in dict(_ways_to_carry_on(view)):
        raise ValueError("the game has changed since this form was opened")
    usual, scores = usual_choices(view), tuple(side.score for side in view.sides)
    choices = replace(usual, mode=choices.mode, scores=scores, dealer=view.dealer)
    return choices.without_seat(leaving).with_players(2) if leaving else choices


def _on_offer() -> dict[str, object]:
    return {
        "name_limit": NAME_LIMIT,
        "ways": [(mode, label, WAY_NOTES[mode]) for mode, label in WAYS_TO_PLAY.items()],
        "more_ways": [(mode, label, WAY_NOTES[mode]) for mode, label in MORE_WAYS.items()],
        "presets": [(name, preset.label) for name, preset in PRESETS.items()],
        "settings": {
            name: {
                "label": setting.label,
                "choices": [(w, _WORDS.get(w, w.replace("-", " "))) for w in setting.words],
            }
            for name, setting in SETTINGS.items()
        },
    }
