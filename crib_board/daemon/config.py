"""The config file, whose defaults are the reference build. Every key here is public for ever.

Each setting's `description` is what a fault's message says was expected.
"""

import os.path
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from crib_board.daemon.keymap import read_keymap
from crib_board.devices import pins
from crib_board.engine.rules import either
from crib_board.engine.setup import Mode, Setup, make_setup
from crib_board.table.keys import SIDE_KEYS, Key
from crib_board.table.prefs import Caller
from crib_board.textfile import read_file
from crib_board.tomlfile import convert, parse_toml, spelt
from crib_board.views.layout import BUILT_IN
from crib_board.web import DEFAULT_PORT

if TYPE_CHECKING:
    from crib_board.devices.keypads.usb_keys import UsbKeymap

SIZE_LIMIT = 64 * 1024
SYSTEM_CONFIG = Path("/etc/crib-board/config.toml")
SYSTEM_DATA = Path("/var/lib/crib-board")

_Pin = Annotated[int, Meta(ge=0, le=27)]
_Lines = Annotated[tuple[_Pin, ...], Meta(description="a list of GPIO numbers from 0 to 27")]
_BySide = Annotated[
    tuple[_Pin, ...] | Literal["none"],
    Meta(description='a list of three GPIO numbers from 0 to 27, or "none"'),
]
_PinOrNone = Annotated[
    _Pin | Literal["none"], Meta(description='a GPIO number from 0 to 27, or "none"')
]
_Minutes = Annotated[
    float, Meta(ge=0, le=10_000, description="minutes from 0 to 10000, where 0 is never")
]
_Path = Annotated[str, Meta(min_length=1, max_length=1000, pattern=r"^[^\x00\n]*$")]
_Switch = Annotated[bool, Meta(description="true or false, without quotes")]
_Login = Annotated[str, Meta(max_length=200, description="up to 200 characters, in quotes")]


class PinsConfig(Struct, frozen=True, forbid_unknown_fields=True):
    factory: Literal["lgpio", "rpigpio", "mock"] = "lgpio"
    rows: _Lines = pins.ROWS
    columns: _Lines = pins.COLUMNS
    buttons: _BySide = pins.BUTTONS
    lamps: _BySide = pins.LAMPS
    buzzer: _PinOrNone = pins.BUZZER
    oled_reset: _PinOrNone = pins.OLED_RESET


class KeypadConfig(Struct, frozen=True, forbid_unknown_fields=True):
    driver: Literal["matrix", "usb", "both", "none"] = "matrix"
    keymap: Annotated[
        str | tuple[str, ...],
        Meta(description='"4x5", "4x4" or a list of rows such as ["A 2 3 4", "5 6 7 8"]'),
    ] = pins.DEFAULT_KEYMAP
    held: Annotated[dict[str, str], Meta(description='key names, as in { OK = "MENU" }')] = {}


class UsbConfig(Struct, frozen=True, forbid_unknown_fields=True):
    device: Annotated[
        str,
        Meta(
            pattern=r"^(any|[0-9a-fA-F]{4}:[0-9a-fA-F]{4})\Z",
            description='"any", or an id from lsusb such as "1a2c:2124"',
        ),
    ] = "any"
    keymap: Annotated[
        Literal["standard"] | dict[str, str],
        Meta(description='"standard" or your own keys, as in { KEY_F1 = "A", KEY_F2 = "2" }'),
    ] = "standard"
    held: Annotated[dict[str, str], Meta(description='keys, as in { KEY_ENTER = "MENU" }')] = {}


class OledConfig(Struct, frozen=True, forbid_unknown_fields=True):
    controller: Literal["ssd1309", "ssd1306", "sh1106", "none"] = "ssd1309"
    bus: Annotated[int, Meta(ge=0, le=255, description="the N of /dev/i2c-N")] = pins.I2C_BUS
    address: Annotated[
        int, Meta(ge=0x08, le=0x77, description="a 7-bit address without quotes: 0x3C or 0x3D")
    ] = pins.OLED_ADDRESS
    rotation: Literal[0, 180] = 0


class TracksConfig(Struct, frozen=True, forbid_unknown_fields=True):
    driver: Literal["pico", "wled", "none"] = "pico"
    port: Annotated[_Path, Meta(description='"auto" or a device such as "/dev/ttyACM0"')] = "auto"
    layout: Annotated[_Path, Meta(description="a layout's name or file")] = "strip"


class WebConfig(Struct, frozen=True, forbid_unknown_fields=True):
    port: Annotated[int, Meta(ge=0, le=65535, description="a port from 0 to 65535")] = DEFAULT_PORT
    phones: _Switch = False


class VoiceConfig(Struct, frozen=True, forbid_unknown_fields=True):
    caller: Caller = "off"


class IdleConfig(Struct, frozen=True, forbid_unknown_fields=True):
    dim_minutes: _Minutes = 5
    sleep_minutes: _Minutes = 30


class MqttConfig(Struct, frozen=True, forbid_unknown_fields=True):
    host: Annotated[
        str, Meta(pattern=r"^[^\s/\x00]{0,253}\Z", description='a name or address, or "" for none')
    ] = ""
    port: Annotated[int, Meta(ge=1, le=65535, description="a port from 1 to 65535")] = 1883
    username: _Login = ""
    password: _Login = ""
    board: Annotated[
        str,
        Meta(
            pattern=r"^[^/+#]{0,40}\Z",
            description='up to 40 characters without / + or #, such as "Table 1"',
        ),
    ] = ""
    collect: _Switch = False


class GameConfig(Struct, frozen=True, forbid_unknown_fields=True):
    players: Literal[2, 3, 4, 6] | None = None
    mode: Mode | None = None  # a new board then asks
    rules: Annotated[str, Meta(description='a preset such as "standard"')] = "standard"
    set: Annotated[
        dict[str, int | bool | str], Meta(description="settings, as in { target = 61 }")
    ] = {}
    names: Annotated[tuple[str, ...], Meta(description='a list such as ["Ann", "Bob", "Cy"]')] = ()

    def setup(self) -> Setup:
        mode = self.mode or "cards"
        return make_setup(self.players, mode, self.rules, self.set, self.names or None)


class FirstVisitConfig(Struct, frozen=True, forbid_unknown_fields=True):
    pending: _Switch = False


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    pins: PinsConfig = PinsConfig()
    keypad: KeypadConfig = KeypadConfig()
    usb: UsbConfig = UsbConfig()
    oled: OledConfig = OledConfig()
    tracks: TracksConfig = TracksConfig()
    web: WebConfig = WebConfig()
    voice: VoiceConfig = VoiceConfig()
    idle: IdleConfig = IdleConfig()
    game: GameConfig = GameConfig()
    mqtt: MqttConfig = MqttConfig()
    setup: FirstVisitConfig = FirstVisitConfig()

    @property
    def has_matrix(self) -> bool:
        return self.keypad.driver in ("matrix", "both")

    @property
    def has_usb(self) -> bool:
        return self.keypad.driver in ("usb", "both")

    @property
    def has_wired_buttons(self) -> bool:
        return bool(numbers(self.pins.buttons))

    @property
    def has_keypad(self) -> bool:
        return self.keypad.driver != "none"

    @property
    def has_buttons(self) -> bool:
        """False when the players must say whose by holding A, 2 or 3."""
        wired = keymap_of(self)
        tapped, held = {key for row in wired.rows for key in row}, set(wired.held.items())
        if self.has_usb:
            usb = usb_keymap_of(self)
            held |= {(usb.tapped[name], key) for name, key in usb.held.items()}
            tapped |= set() if self.usb.keymap == "standard" else set(usb.tapped.values())
        by_holding = held >= pins.SIDES_BY_LONG_PRESS.items()
        return self.has_wired_buttons or tapped >= set(SIDE_KEYS) or not by_holding

    @property
    def has_screen(self) -> bool:
        return self.oled.controller != "none"

    @property
    def has_tracks(self) -> bool:
        return self.tracks.driver != "none"


def keymap_of(config: Config) -> pins.Keymap:
    if not config.has_matrix:
        return pins.NO_KEYMAP
    return read_keymap(config.keypad.keymap, config.keypad.held, config.has_wired_buttons)


def usb_keymap_of(config: Config) -> "UsbKeymap":
    from crib_board.daemon.usb_keymap import read_usb_keymap  # most boards have no USB keypad

    others = tuple(Key) if config.has_matrix else SIDE_KEYS if config.has_wired_buttons else ()
    return read_usb_keymap(config.usb.keymap, config.usb.held, others)


def numbers(setting: int | tuple[int, ...] | Literal["none"]) -> tuple[int, ...]:
    return () if setting == "none" else (setting,) if isinstance(setting, int) else setting


def pins_in_use(config: Config) -> dict[str, tuple[int, ...]]:
    """The GPIO numbers of each setting of [pins], less those that no part of this board needs."""
    keymap, wired = keymap_of(config), config.pins
    return {
        "rows": wired.rows[: len(keymap.rows)],
        "columns": wired.columns[: keymap.width],
        "buttons": numbers(wired.buttons),
        "lamps": numbers(wired.lamps),
        "buzzer": numbers(wired.buzzer),
        "oled_reset": numbers(wired.oled_reset) if config.has_screen else (),
    }


def default_data_dir(sim: bool = False) -> Path:
    """The installed board's games if there is one, which a simulated board never joins."""
    if not sim and SYSTEM_DATA.is_dir():
        return SYSTEM_DATA
    import platformdirs

    return platformdirs.user_data_path("crib-board", appauthor=False)


def _own_config() -> Path:
    import platformdirs

    return platformdirs.user_config_path("crib-board", appauthor=False) / "config.toml"


def default_config_file() -> Path | None:
    return next(filter(os.path.exists, (SYSTEM_CONFIG, _own_config())), None)


def config_to_write() -> Path:
    installed = SYSTEM_CONFIG.parent.is_dir()
    return default_config_file() or (SYSTEM_CONFIG if installed else _own_config())


def load_config(path: Path | None = None, sim: bool = False) -> Config:
    """The given file, or the usual one, or the defaults. A ValueError names the file and fault.

    In the result `pins.rows` and `pins.columns` are just those that the keymap uses.
    """
    path = path or default_config_file()
    if path is None:
        return Config(idle=IdleConfig(0, 0)) if sim else Config()
    text = read_file(path, SIZE_LIMIT)
    try:
        return parse_config(text, path.parent, sim)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def parse_config(text: str, folder: Path, sim: bool = False) -> Config:
    """`folder` is where a layout file is looked for."""
    document = parse_toml(text)
    config = convert(document, Config)
    if sim:
        config = replace(config, idle=replace(IdleConfig(0, 0), **document.get("idle", {})))
    try:
        config.game.setup()
    except ValueError as error:
        raise ValueError(f"[game]: {error}") from None
    _check_mqtt(config.mqtt)
    if config.has_usb:
        usb_keymap_of(config)
    return replace(config, pins=_wired(config), tracks=_found(config.tracks, folder))


def _check_mqtt(mqtt: MqttConfig) -> None:
    host, _, port = mqtt.host.partition(":")
    if port.isdecimal():
        raise ValueError(f'mqtt.host takes no port; expected host = "{host}" and port = {port}')
    if mqtt.password and not mqtt.username:
        raise ValueError("mqtt.password needs an mqtt.username")
    if mqtt.collect and not mqtt.host:
        raise ValueError("mqtt.collect needs an mqtt.host")
    if not mqtt.board.isprintable():
        raise ValueError(f"mqtt.board cannot be {mqtt.board!r}; expected printable characters")


def _wired(config: Config) -> PinsConfig:
    keymap, used = keymap_of(config), pins_in_use(config)
    for name, needed in (("rows", len(keymap.rows)), ("columns", keymap.width)):
        if len(used[name]) < needed:
            raise ValueError(f"pins.{name} has {len(used[name])} pins; the keymap needs {needed}")
    for name in ("buttons", "lamps"):
        if len(used[name]) not in (0, 3):
            raise ValueError(f'pins.{name} has {len(used[name])} pins; expected three, or "none"')
    uses = {}
    if config.has_screen and config.oled.bus == pins.I2C_BUS:
        uses = dict.fromkeys((pins.I2C_SDA, pins.I2C_SCL), "the OLED's I2C bus")
    for name, wires in used.items():
        for pin in wires:
            if pin in uses:
                raise ValueError(
                    f"GPIO {pin} is used twice, by {uses[pin]} and by pins.{name}; "
                    "expected one use for each pin"
                )
            uses[pin] = f"pins.{name}"
    return replace(config.pins, rows=used["rows"], columns=used["columns"])


def _found(tracks: TracksConfig, folder: Path) -> TracksConfig:
    if tracks.layout in BUILT_IN:
        return tracks
    file = folder.absolute() / os.path.expanduser(tracks.layout)
    if not os.path.isfile(file):
        names = either((*map(spelt, BUILT_IN), "a layout file"))
        raise ValueError(f"tracks.layout cannot be {spelt(tracks.layout)}; expected {names}")
    return replace(tracks, layout=str(file))
