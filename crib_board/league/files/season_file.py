"""A season as people give it, in a TOML file or in the phone's form, and the checks on it."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from crib_board import tomlfile
from crib_board.league.files.dates import YEARS
from crib_board.league.names import (
    checked_name,
    checked_players,
    checked_title,
    counted,
    fold,
    id_for,
)
from crib_board.league.season.model import (
    DateOrder,
    Pair,
    Points,
    Rubbers,
    Season,
    Team,
    Tie,
    Walkover,
)

T = TypeVar("T")

FILE_LIMIT = 256 * 1024
MOST_TEAMS = 100
MOST_IN_A_DIVISION = 40
MOST_TABLES = 40
MOST_PLAYERS = 60  # in a team


def _from(least: int, most: int, what: str = "a whole number") -> Meta:
    return Meta(ge=least, le=most, description=f"{what} from {least} to {most}")


Name = Annotated[str, Meta(description='a name in "quotes"')]
Names = Annotated[list[str], Meta(description='a list of names, such as ["Crown", "Plough"]')]
Flag = Annotated[bool, Meta(description="true or false")]
Worth = Annotated[float, _from(0, 100, "a number")]
Won = Annotated[int, Meta(ge=0, le=999)]
WalkoverScore = Annotated[tuple[Won, Won], Meta(description="two numbers, such as [15, 10]")]
Day = Annotated[date, Meta(description="a date, such as 2026-10-13")]


class GivenPoints(Struct, forbid_unknown_fields=True):
    win: Worth = 0
    draw: Worth = 0
    table: Worth = 0
    leg: Worth = 0
    loss: Worth = 0


class GivenRubbers(Struct, forbid_unknown_fields=True):
    count: Annotated[int, _from(1, MOST_TABLES)]
    players: Annotated[int, _from(1, 4)]
    legs: Annotated[int, _from(1, 15)]
    play_all_legs: Flag = True
    name: Name = ""
    as_one: Flag = False


class GivenWalkover(Struct, forbid_unknown_fields=True):
    legs: WalkoverScore | None = None
    tables: WalkoverScore | None = None


class GivenDivision(Struct, forbid_unknown_fields=True):
    name: Name
    teams: Names = []


class GivenVenue(Struct, forbid_unknown_fields=True):
    name: Name
    teams: Names = []
    capacity: Annotated[int, _from(1, MOST_TEAMS)] = 1  # matches on one night


class GivenSeason(Struct, kw_only=True, forbid_unknown_fields=True):
    name: Name
    teams: Names = []  # may be left to the divisions
    divisions: list[GivenDivision] | None = None  # None keeps those that the season has
    promoted: Annotated[int, _from(0, 10)] = 0
    venues: list[GivenVenue] | None = None  # likewise
    withdrawn_results: Literal["struck-out", "stand"] = "struck-out"
    tables: list[GivenRubbers] = []
    decided_by: Literal["legs", "tables"] = "legs"
    points: GivenPoints | None = None
    ties: Annotated[
        list[Tie],
        Meta(description="a list drawn from " + ", ".join(f'"{tie}"' for tie in get_args(Tie))),
    ] = msgspec.field(default_factory=lambda: ["legs"])
    walkover: GivenWalkover | None = None
    averages_need: Annotated[float, _from(0, 1, "a share, such as 0.5,")] = 0
    meetings: Annotated[int, _from(1, 8)] = 2
    starts: Day | None = None
    days_apart: Annotated[int, _from(1, 366)] = 7
    breaks: Annotated[list[date], Meta(description="a list of dates, such as [2026-12-22]")] = []
    dates: DateOrder | None = None
    players: Annotated[
        dict[str, list[str]], Meta(description='a line for each team: "Crown" = ["Ann", "Bob"]')
    ] = {}

    def entered(self) -> list[str]:
        """Lists the teams' names."""
        return self.teams or [team for each in self.divisions or () for team in each.teams]


def read_season(text: str) -> GivenSeason:
    return given_season(tomlfile.parse_toml(text))


def given_season(settings: dict[str, Any]) -> GivenSeason:
    for key in "decided_by", "ties", "dates", "withdrawn_results":
        if key in settings:
            settings = settings | {key: _keywords(settings[key])}
    return tomlfile.convert(settings, GivenSeason)


def _keywords(value: object) -> object:
    """As they are documented, from "Head to head" and the like."""
    if isinstance(value, list):
        return [_keywords(each) if isinstance(each, str) else each for each in value]
    return re.sub(r"[\s_]+", "-", value.strip().lower()) if isinstance(value, str) else value


def make_season(given: GivenSeason, was: Season | None, renamed: Mapping[str, str]) -> Season:
    """Checks the settings. A team keeps its id if it `was` there by that name, or is `renamed`."""
    season = Season(
        name=_named("the season", given.name, checked_title),
        number=was.number if was else 0,
        teams=_teams(given, was.teams if was else (), renamed),
        divisions=was.divisions if was else (),
        promoted=given.promoted,
        venues=was.venues if was else {},
        withdrawn_results=given.withdrawn_results,
        tables=tuple(
            Rubbers(
                kind.count,
                kind.players,
                kind.legs,
                kind.play_all_legs,
                _named("a kind of table", kind.name) if kind.name else "",
                kind.as_one,
            )
            for kind in given.tables
        ),
        decided_by=given.decided_by,
        points=_as(Points, given.points or GivenPoints(win=2, draw=1)),
        ties=tuple(dict.fromkeys(given.ties)),
        walkover=_as(Walkover, given.walkover or GivenWalkover()),
        averages_need=float(given.averages_need),
        meetings=given.meetings,
        starts=given.starts,
        days_apart=given.days_apart,
        breaks=tuple(sorted(set(given.breaks))),
        dates=given.dates,
    )
    if given.divisions is not None:
        season = _with_divisions(season, given.divisions)
    if given.venues is not None:
        season = _with_venues(season, given.venues)
    check_teams(season)
    if (tables := sum(kind.count for kind in season.tables)) > MOST_TABLES:
        raise ValueError(f"a match has {tables} tables; expected {MOST_TABLES} at most")
    if season.points == Points():
        raise ValueError("nothing earns a point; give some for a win, a table or a leg")
    uncounted = ("table", "legs") if season.decided_by == "legs" else ("leg", "tables")
    if not season.tables and getattr(season.points, uncounted[0]):
        raise ValueError(
            "no point can be given for each {}, as only totals of {} are kept".format(*uncounted)
        )
    if season.starts and season.starts.year not in YEARS:
        raise ValueError(f"the season cannot start in the year {season.starts.year}")
    _check_walkover("legs", season.walkover.legs)
    _check_walkover("tables", season.walkover.tables)
    return season


def check_teams(season: Season) -> None:
    if len(season.teams) > MOST_TEAMS:
        raise ValueError(f"a season may have {MOST_TEAMS} teams, not {len(season.teams)}")
    names = set()
    for team in season.teams:
        if fold(team.name) in names:
            raise ValueError(f"two teams are called {team.name}; tell them apart, as with A and B")
        names.add(fold(team.name))
    for division, teams in season.by_division().items():
        if len(teams) > MOST_IN_A_DIVISION:
            where = division or "a season without divisions"
            raise ValueError(f"{where} may have {MOST_IN_A_DIVISION} teams, not {len(teams)}")


def _grouped(
    season: Season, what: str, groups: Sequence[GivenDivision | GivenVenue]
) -> tuple[list[str], dict[str, str]]:
    """Returns the groups' names, and by each team's id the name of its group."""
    ids = {fold(team.name): team.id for team in season.teams}
    names: dict[str, str] = {}
    found: dict[str, str] = {}
    for group in groups:
        name = _named(f"a {what}", group.name)
        if fold(name) in names:
            raise ValueError(f"two {what}s are called {name}")
        names[fold(name)] = name
        for team in group.teams:
            if fold(team) not in ids:
                raise ValueError(
                    f"the {what} {name} has {team[:40]!r}, which is not among the teams"
                )
            if (other := found.setdefault(ids[fold(team)], name)) != name:
                raise ValueError(f"{team} has two {what}s: {other} and {name}")
    return list(names.values()), found


def _with_divisions(season: Season, given: Sequence[GivenDivision]) -> Season:
    names, of = _grouped(season, "division", given)
    if names and (left := [team.name for team in season.teams if team.id not in of]):
        raise ValueError(f"no division is given for {', '.join(left)}")
    teams = tuple(replace(team, division=of.get(team.id, "")) for team in season.teams)
    return replace(season, teams=teams, divisions=tuple(names))


def _with_venues(season: Season, given: Sequence[GivenVenue]) -> Season:
    names, of = _grouped(season, "venue", given)
    teams = tuple(replace(team, venue=of.get(team.id, "")) for team in season.teams)
    room = {name: each.capacity for name, each in zip(names, given, strict=True)}
    return replace(season, teams=teams, venues={name: n for name, n in room.items() if n > 1})


def _as(shape: type[T], given: Struct) -> T:
    return msgspec.convert(given, shape, from_attributes=True)


def _named(what: str, typed: str, checked: Callable[[str], str] = checked_name) -> str:
    try:
        return checked(typed)
    except ValueError as error:
        raise ValueError(f"for {what}, {error}") from None


def _check_walkover(what: str, score: Pair | None) -> None:
    if score and score[0] < score[1]:
        raise ValueError(
            f"a walkover cannot be {score[0]}-{score[1]} in {what}; the winner is first"
        )


def _teams(
    given: GivenSeason, known: Sequence[Team], renamed: Mapping[str, str]
) -> tuple[Team, ...]:
    names: dict[str, str] = {}
    entered = given.entered()
    if not 2 <= len(entered) <= MOST_TEAMS:
        raise ValueError(f"teams has {counted(len(entered), 'name')}; expected 2 to {MOST_TEAMS}")
    for name in (_named("a team", typed) for typed in entered):
        if fold(name) in names:
            raise ValueError(f"two teams are called {name}; tell them apart, as with A and B")
        names[fold(name)] = name
    players: dict[str, list[str]] = {}
    for team, listed in given.players.items():
        if fold(team) not in names:
            raise ValueError(f"players are given for {team[:40]!r}, which is not among the teams")
        players.setdefault(fold(team), []).extend(listed)

    now_called = {team_id: name for name, team_id in renamed.items()}
    kept = sorted(known, key=lambda team: team.id in now_called)  # a new name beats an old one
    ids = {fold(now_called.get(team.id, team.name)): team.id for team in kept}
    teams, before = [], {team.id: team for team in known}
    for key, name in names.items():
        if key not in ids:
            ids[key] = id_for(name, {*ids.values(), *(team.id for team in known)})
        try:
            if len(listed := players.get(key, [])) > MOST_PLAYERS:
                raise ValueError(f"there are more than {MOST_PLAYERS}")
            same = before.get(ids[key]) or Team(ids[key], name)
            teams.append(replace(same, name=name, players=checked_players(listed)))
        except ValueError as error:
            raise ValueError(f"among the players of {name}, {error}") from None
    return tuple(teams)
