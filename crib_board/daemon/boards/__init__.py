"""Several boards, through an MQTT broker. It is imported only when the config names one.

Nothing here can reach the game: it is given scenes, and has no way to the loop or the table.
"""

import logging
import os
import socket
import time
from collections.abc import Callable
from functools import partial

import msgspec

from crib_board.daemon.boards.collector import Collector
from crib_board.daemon.boards.messages import (
    ANSWER,
    ASK,
    COLLECTED,
    DIGESTS,
    GAMES,
    ONLINE,
    RECENT,
    STATE,
    Collected,
    SendingBoard,
    SentGame,
    Topic,
    state_message,
    topic_from,
)
from crib_board.daemon.boards.note_sync import NoteSync, OtherBoard
from crib_board.daemon.boards.outbox import Outbox
from crib_board.daemon.config import MqttConfig
from crib_board.devices.broker import Broker, Login, Retained
from crib_board.history.service import History, store_errors_as_oserror
from crib_board.threads import OnTrouble, Worker
from crib_board.views.scene import Scene
from crib_board.web.http.deferred import LazyRoute
from crib_board.web.routes import tables

log = logging.getLogger(__name__)

LOOK = 0.5  # seconds between looks at the store
AFTER_FAULT = 5.0
TWIN_QUIET = 60.0  # how long a board of the same name is remembered
SHARE = 0.05  # of the processor: a large store on a slow Pi is looked at less often


class Boards(Worker[None]):
    """This board among the others. `show` only takes note, so it is for the game's thread."""

    def __init__(
        self, config: MqttConfig, history: History, reporter: Callable[[], OnTrouble]
    ) -> None:
        self.name = name = config.board or socket.gethostname().partition(".")[0]
        self._run = os.urandom(4).hex()
        self._folder = history.folder
        self._twin_until = 0.0
        self._online, self._state = str(Topic(name, ONLINE)), str(Topic(name, STATE))
        heard = "+" if config.collect else name
        topics = [Topic("+", ONLINE), Topic(heard, STATE), Topic(name, COLLECTED)]
        topics += [Topic(heard, GAMES, "+"), Topic("+", DIGESTS), Topic("+", RECENT)]
        topics += [Topic(name, ASK, "+"), Topic(name, ANSWER, "+")]
        login = Login(config.host, config.port, config.username, config.password)
        will = (self._online, b"false")
        self._broker = Broker(login, will, [*map(str, topics)], reporter())
        self._collector = Collector(history, name, self._broker) if config.collect else None
        self._tables = tables.PubTables(name, self._problems)
        is_foreign = self._collector.has_collected if self._collector else lambda game: False
        self._outbox = Outbox(self._folder, name, self._broker, is_foreign)
        self.connected_to_broker = False
        self._fault: str | None = None
        self._rest = LOOK
        self._broker.keep(self._online, Retained(b"true"))
        self.on_notes: Callable[[], None] = lambda: None  # notes have come, or `others` has changed
        self._notes = NoteSync(self._folder, name, self._broker, reporter())
        self._notes.on_news = lambda: self.on_notes()
        self._broker.start(self)
        super().__init__("boards", reporter(), "Broker fault: see log")

    def routes(self) -> list[LazyRoute]:
        return tables.routes(self._tables) if self._collector else []

    def others(self) -> dict[str, OtherBoard]:
        """Every other board that the broker knows of, by name."""
        return self._notes.others()

    def notes_changed(self) -> None:
        """Passes a change on at once. Without this it is found within half a second."""
        self._notes.put(True)

    def show(self, scene: Scene) -> None:
        self._outbox.unfinished = None if scene.view.winner else scene.view.game_id
        self._broker.keep(self._state, Retained(partial(state_message, scene, self._run)))

    def close(self, timeout: float = 0.5) -> None:
        self._notes.close(timeout)
        self._broker.close(timeout)
        super().close(timeout)

    def connected(self, yes: bool) -> None:
        self.connected_to_broker = yes
        self._tables.connected(yes)
        if not yes:
            self._notes.lost(None)

    def heard(self, topic: str, payload: bytes, live: bool) -> None:
        if not (known := topic_from(topic)):
            return
        try:
            if known.board == self.name:
                self._heard_of_itself(known, payload, live)
            self._heard_of_notes(known, payload, live)
            if self._collector:
                self._heard_as_collector(self._collector, known, payload, live)
        except (ValueError, RecursionError) as error:
            log.debug("Ignored a message on %s: %s", topic, error)

    def _heard_of_itself(self, topic: Topic, payload: bytes, live: bool) -> None:
        kind = topic.kind
        if kind == COLLECTED:
            self._outbox.collected = msgspec.json.decode(payload or b"{}", type=Collected)
        elif kind == GAMES and not live:
            self._outbox.found(topic.item, msgspec.json.decode(payload, type=SentGame).fingerprint)
        elif kind == STATE and live and payload:
            if msgspec.json.decode(payload, type=SendingBoard).run != self._run:
                self._twin_until = time.monotonic() + TWIN_QUIET
        elif kind == ONLINE and payload != b"true":
            # A collector's doubt, or the will of a twin or of an old connection.
            self._broker.keep(self._online, Retained(b"true"))
            self._twin_until = 0

    def _heard_of_notes(self, topic: Topic, payload: bytes, live: bool) -> None:
        from_another = topic.board != self.name
        if topic.kind in (ASK, ANSWER) or (topic.kind in (DIGESTS, RECENT) and from_another):
            self._notes.heard(topic, payload, live)
        elif topic.kind == ONLINE and live and payload == b"true":
            self._notes.greet()
        elif topic.kind == ONLINE and live:
            self._notes.lost(topic.board)

    def _heard_as_collector(
        self, collector: Collector, topic: Topic, payload: bytes, live: bool
    ) -> None:
        if topic.kind == ONLINE:
            self._tables.set_online(topic.board, live and payload == b"true")
            if not live and payload == b"true":
                # A broker that lost power published no wills. A board that is on will deny this.
                self._broker.say(str(topic), b"false")
        elif topic.kind == STATE:
            self._tables.set_state(topic.board, payload)
        elif topic.kind == GAMES and payload:
            collector.offer(topic, msgspec.json.decode(payload, type=SentGame))

    def _problems(self) -> list[str]:
        refused = self._collector.refused if self._collector else {}
        problems = [f"Games are not being collected: {self._fault}"] if self._fault else []
        if self._notes.fault:
            problems.append(f"Results are not passing between the boards: {self._notes.fault}")
        latest = {topic.board: refusal.reason for topic, refusal in refused.items()}
        return problems + [f"A game from {name} is left out: {why}" for name, why in latest.items()]

    def work(self) -> None:
        """Does all that touches the store, so that a slow disk holds up no table's live score."""
        if self.pause(self._rest):
            return
        began, fault = time.thread_time(), None
        try:
            with store_errors_as_oserror(self._folder):
                if self._collector:
                    self._collector.collect(self._tables.boards())
                if self.connected_to_broker:
                    self._outbox.send()
        except OSError as error:
            fault = error.strerror or str(error)
            if fault != self._fault and not self.closed:
                log.warning("Games are not passing between the boards: %s", fault)
        self._fault = fault
        self._rest = AFTER_FAULT if fault else max(LOOK, (time.thread_time() - began) / SHARE)
        self.report("Board name used twice" if time.monotonic() < self._twin_until else None)
