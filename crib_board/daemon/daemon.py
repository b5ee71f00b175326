"""Puts the board together, runs it, and takes it apart."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from crib_board.daemon.config import Config
from crib_board.daemon.games import Games
from crib_board.daemon.loop import Clock, Job, Loop
from crib_board.daemon.outputs import Outputs
from crib_board.daemon.systemd import Systemd
from crib_board.engine.assignment import Assignment
from crib_board.engine.setup import Setup
from crib_board.store import database
from crib_board.store.errors import Damaged, StoreRefused
from crib_board.store.saver import Saver
from crib_board.threads import start_thread
from crib_board.views.layout import Layout, load_layout
from crib_board.web import PortUnavailable

if TYPE_CHECKING:
    from crib_board.daemon.hardware import Devices
    from crib_board.daemon.parts.service import PartsJobs
    from crib_board.history.service import History
    from crib_board.system.network.client import NetworkClient
    from crib_board.web.http.deferred import LazyRoute
    from crib_board.web.server import WebServer

log = logging.getLogger(__name__)

FIRST_SCREEN = 2.0  # seconds that the web server gives way to a screen that may be hung
PORT_RETRY = 1.0


class CannotStart(Exception):
    """The message is for the user."""


class Daemon:
    """Making one shows the first screen; `run` must follow. `on_serving` is given the address.

    Someone is watching a simulated board's terminal, so it stops at faults that a real board,
    which has only its screen, must play through. The Setup page writes `config_file`. Only a
    board with a `network_folder`, where the network service is, asks anything of the network.
    """

    def __init__(
        self,
        config: Config,
        data_dir: Path,
        *,
        sim: bool,
        on_serving: Callable[[str], None],
        options: Setup | None = None,
        mode_named: bool = True,  # if not, a new board asks which way to play
        clock: Clock | None = None,
        config_file: Path | None = None,
        network_folder: Path | None = None,
    ) -> None:
        if config.setup.pending and not sim:
            from crib_board.daemon.parts.setup.screen import with_screen_if_found

            config = with_screen_if_found(config)
        self.restart_wanted = False
        self._config_file, self._network_folder, self._sim = config_file, network_folder, sim
        self._config, self._data_dir, self._on_serving = config, data_dir, on_serving
        self._systemd = Systemd()
        self._closed = threading.Event()
        with ExitStack() as stack:
            try:
                self._layout = load_layout(config.tracks.layout)
                if sim:
                    _check_folder(data_dir)
                else:
                    self._devices = _open_devices(config, self._layout)
                    stack.callback(self._devices.close)  # in case the start fails
                inbox = SimpleQueue[Job]()
                saver = Saver(data_dir, on_change=partial(inbox.put, lambda: None))
            except ValueError as error:
                raise CannotStart(str(error)) from None
            stack.callback(_flush, saver)
            self._late = stack.enter_context(ExitStack())  # for what starts with the web server
            self._games = games = Games(saver, config, options)
            if not mode_named:
                games.ask_which_way()
            self.outputs = Outputs(self._layout, lambda text: report(text))
            self.loop = Loop(
                inbox, games, self.outputs, config, self._systemd, clock or Clock(), sim
            )
            report = self.loop.reporter()
            show_game = partial(self._show_game, games)
            if sim:
                self._serve_now(stack)
                show_game()
            else:
                stack.callback(self._devices.close)
                self._serve_after(self._devices.connect(self.loop, self.outputs, show_game), stack)
            stack.callback(self.outputs.close)
            self._stack = stack.pop_all()

    def run(self) -> None:
        """Until `loop.stop`."""
        with self._stack:
            self.loop.run()
            self._systemd.notify("STOPPING=1")

    def _show_game(self, games: Games) -> None:
        if not games.begin():
            log.warning(
                "Resuming the unfinished game, so the game options were ignored. "
                "For another game press MENU, then New game."
            )
        self.loop.show()

    def _make_web(self) -> "WebServer":
        from crib_board.daemon.league import LeagueOnDemand
        from crib_board.history.service import History
        from crib_board.web.routes.league.pages import routes as league_routes
        from crib_board.web.server import WebServer

        folder, port = self._data_dir, self._config.web.port
        history = History(folder)
        routes, boards = self._start_backups(history), None
        if self._config.mqtt.host:
            from crib_board.daemon.boards import Boards

            boards = self._late.enter_context(
                closing(Boards(self._config.mqtt, history, self.loop.reporter))
            )
            self.loop.call(partial(self.outputs.add_watcher, boards))
            routes += boards.routes()
        self.league = LeagueOnDemand(folder, boards, self._assign, self.loop.reporter())
        self._late.callback(self.league.close)
        self.loop.call(partial(self.outputs.add_watcher, self.league))
        routes += league_routes(self.league.service)
        return WebServer(
            self.loop,
            self._layout,
            history,
            folder,
            port,
            self.loop.reporter(),
            screenless=not (self._config.has_screen and self._config.has_keypad),
            routes=routes,
            network=self._network(),
            parts=None if self._sim else cache(self._make_parts),
        )

    def _start_backups(self, history: "History") -> list["LazyRoute"]:
        from crib_board.daemon.backups import StickWatcher, backups_on_demand
        from crib_board.daemon.saved_settings import SavedSettings
        from crib_board.system import sticks
        from crib_board.web.routes.history.backups import routes

        config_file = None if self._sim else self._config_file
        settings = SavedSettings(self._config, config_file, self.loop.change_prefs, self._restart)
        service = backups_on_demand(history, settings)
        if sticks.MOUNTS.is_dir():  # only an installed board mounts sticks
            words = "The USB stick has one from another SD card. Restore it from a phone."
            offer = partial(self.loop.tell, "Backup found", words)
            watcher = StickWatcher(service, self.loop.reporter(), offer)
            self._late.callback(watcher.close)
            self.loop.call(partial(self.outputs.add_watcher, watcher))
        return routes(history, service)

    def _assign(self, assignment: Assignment | None) -> None:
        self.loop.call(partial(self._games.assign, assignment))

    def _network(self) -> "NetworkClient | None":
        if not self._network_folder:
            return None
        from crib_board.system.network.client import NetworkClient

        return NetworkClient(self._network_folder)

    def _make_parts(self) -> "PartsJobs":
        from crib_board.daemon.parts.service import PartsJobs

        board = (self._config, self._config_file, self._data_dir, self._layout)
        jobs = PartsJobs(*board, self._devices, self.loop, self.outputs, self._restart)
        return self._late.enter_context(closing(jobs))

    def _restart(self) -> None:
        self.restart_wanted = True
        self.loop.stop()

    def _serve_now(self, stack: ExitStack) -> None:
        web = self._make_web()
        stack.callback(web.close)
        try:
            web.start()
        except PortUnavailable as error:
            raise CannotStart(str(error)) from None
        self.loop.call(partial(self._attach, web))

    def _serve_after(self, first_screen: threading.Event | None, stack: ExitStack) -> None:
        """The web's libraries take a small Pi seconds to load, and keys must not wait for that."""
        thread = start_thread("web", partial(self._serve, first_screen))
        stack.callback(thread.join, 2)
        stack.callback(self._closed.set)

    def _serve(self, first_screen: threading.Event | None) -> None:
        if first_screen:
            first_screen.wait(FIRST_SCREEN)
        report = self.loop.reporter()
        ready = partial(self.loop.call, partial(self._systemd.notify, "READY=1"))
        try:
            web = self._make_web()
        except Exception:
            log.exception("Cannot start the web server")
            report("No web page: see log")
            ready()
            return
        try:
            if error := _start(web):
                log.warning("%s", error)
                report(f"Web port {web.port} is taken")
                ready()
            while error and not self._closed.wait(PORT_RETRY):
                error = _start(web)
            if not error:
                report(None)
                self.loop.call(partial(self._attach, web))
            self._closed.wait()
        finally:
            web.close()

    def _attach(self, web: "WebServer") -> None:
        self.outputs.add_watcher(web)
        self.outputs.add_tracks(web.show_frame)
        self.loop.phones = web
        web.once_open(partial(self.loop.call, partial(self._announce, web.url)))

    def _announce(self, url: str) -> None:
        self._on_serving(url)
        self._systemd.notify("READY=1")


def _open_devices(config: Config, layout: Layout) -> "Devices":
    from crib_board.daemon.hardware import Devices  # a simulated board has none
    from crib_board.devices.gpio import PinsUnavailable

    devices = Devices(config, layout)
    try:
        devices.open_pins()
    except PinsUnavailable as error:
        raise CannotStart(str(error)) from None
    return devices


def _start(web: "WebServer") -> PortUnavailable | None:
    try:
        web.start()
    except PortUnavailable as error:
        return error
    return None


def _check_folder(folder: Path) -> None:
    """Raises StoreRefused for a folder in which no game could ever be saved."""
    if not os.access(database.nearest_folder(folder), os.W_OK | os.X_OK):
        raise StoreRefused(f"cannot keep games in {folder}: it is not writable")
    with suppress(Damaged, OSError):  # the saver deals with both
        database.exists(folder)


def _flush(saver: Saver) -> None:
    if not saver.close():
        log.error("The latest steps could not be saved")
