"""Settings: defaults, then the machine's files, the person's file and YANTRIK_* variables."""

import os
import pwd
import tomllib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_settings import EnvSettingsSource

from yantrik.errors import Exit, YantrikError
from yantrik.host.files import read_edited
from yantrik.host.paths import Paths
from yantrik.host.validation import explain, lower
from yantrik.host.zones import find_zone

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_PREFIX = "YANTRIK_"


class SettingError(YantrikError):
    exit_code = Exit.BAD_SETTING


def _known_zone(name: str) -> str:
    if name:
        find_zone(name)
    return name


ZoneName = Annotated[str, Field(max_length=128), AfterValidator(_known_zone)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ProbeSettings(Section):
    command: str = ""
    url: str = ""
    minutes: float = Field(30, ge=1, le=10_080)

    @model_validator(mode="after")
    def _command_or_url(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either 'command' or 'url'")
        if self.url and not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("the url must start with http:// or https://")
        return self


Sense = Literal["journal", "units", "disk", "ram", "battery", "network", "memory"]
ProbeName = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,31}$")]


class ActivitySettings(Section):
    days: float = Field(30, gt=0, le=3650)
    megabytes: float = Field(16, ge=0.01, le=1024)


class BrainSettings(Section):
    sources_off: list[Sense] = []
    probes: dict[ProbeName, ProbeSettings] = Field({}, max_length=50)


class GatewaySettings(Section):
    mcp_port: int = Field(7440, ge=1, le=65535)
    http_port: int = Field(7438, ge=1, le=65535)
    requests_per_minute: int = Field(20_000, ge=1)


class LlmSettings(Section):
    base_url: str = Field("", max_length=2000)
    model: str = Field("", max_length=200)
    timeout_seconds: float = Field(120, gt=0, le=3600)
    context_characters: int = Field(6000, ge=500, le=200_000)
    tools: bool = True
    small: bool = False
    file: str = Field("", max_length=4096)
    idle_minutes: float = Field(10, gt=0, le=10_080)
    keys: dict[str, str] = {}
    share_with: list[str] = []


class MemorySettings(Section):
    embedder: str = Field(DEFAULT_EMBEDDER, min_length=1)
    reranker: str = DEFAULT_RERANKER
    other_languages: bool = True
    backups_kept: int = Field(7, ge=1, le=1000)


class ShellSettings(Section):
    ceiling: Annotated[
        Literal["safe", "standard", "sensitive", "dangerous"], BeforeValidator(lower)
    ] = "dangerous"
    approval_seconds: float = Field(120, gt=0, le=120)


class SurfaceSettings(Section):
    stall_seconds: float = Field(10, gt=0, le=600)


class VaultSettings(Section):
    idle_minutes: float = Field(15, ge=0, allow_inf_nan=False)


class Settings(Section):
    """config/yantrik.toml describes each key."""

    person: str = "yantrik"
    timezone: ZoneName = ""
    activity: ActivitySettings = ActivitySettings()
    brain: BrainSettings = BrainSettings()
    gateway: GatewaySettings = GatewaySettings()
    llm: LlmSettings = LlmSettings()
    memory: MemorySettings = MemorySettings()
    shell: ShellSettings = ShellSettings()
    surface: SurfaceSettings = SurfaceSettings()
    vault: VaultSettings = VaultSettings()


def load(paths: Paths, *, own_file: bool = True, variables: bool = True) -> Settings:
    """Merge the layers, checking after each one so that an error can name its source.

    A system daemon passes own_file=False: the person's file must not loosen its settings.
    """
    merged: dict[str, Any] = {}
    settings = Settings()
    for origin, layer in chain(_files(paths, own_file), _variables() if variables else ()):
        merged = _merge(merged, layer)
        try:
            settings = Settings(**merged)
        except ValidationError as error:
            raise SettingError(f"{origin}: {explain(error, Settings, 'setting')}") from None
    return settings


def _merge(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _merge(under.get(key), value) for key, value in over.items()}


def unknown_variables() -> list[str]:
    """Return the YANTRIK_SECTION__KEY variables that name no known section.

    They only earn a warning, because one environment may serve several versions.
    """
    return sorted(
        name
        for name in os.environ
        if name.startswith(_PREFIX)
        and "__" in name
        and name.removeprefix(_PREFIX).partition("__")[0].lower() not in Settings.model_fields
    )


def find_person(paths: Paths, settings: Settings) -> tuple[int, Path]:
    """Return the uid that the services serve, and that account's settings folder."""
    if not paths.system:
        return os.getuid(), paths.own_config
    try:
        account = pwd.getpwnam(settings.person)
    except KeyError:
        raise SettingError(
            f"The setting 'person' names {settings.person!r}, and there is no such account. "
            "Choose one with: sudo dpkg-reconfigure yantrik"
        ) from None
    return account.pw_uid, Path(account.pw_dir) / ".config/yantrik"


def _files(paths: Paths, own_file: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    files = [paths.machine_config / "yantrik.toml"]
    files += sorted(paths.machine_config.glob("conf.d/*.toml"))
    if own_file and paths.own_config != paths.machine_config:
        files.append(paths.own_config / "yantrik.toml")
    for file in files:
        yield str(file), _read(file)


def _variables() -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        model: Any = Settings  # a plain model is all that the source needs
        variables = EnvSettingsSource(model, env_prefix=_PREFIX, env_nested_delimiter="__")()
    except ValueError as error:
        raise SettingError(f"Environment: {error}. Use {_PREFIX}SECTION__KEY=value.") from None
    for key, value in variables.items():
        if not isinstance(value, dict):
            yield f"{_PREFIX}{key}".upper(), {key: value}
            continue
        for inner in value:
            yield f"{_PREFIX}{key}__{inner}".upper(), {key: {inner: value[inner]}}


def _read(file: Path) -> dict[str, Any]:
    try:
        return _lower_keys(tomllib.loads(read_edited(file)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingError(
            f'{file}: not valid TOML: {error}. Write each setting as key = "value".'
        ) from None
    except YantrikError as error:
        raise SettingError(str(error)) from None


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key.lower().lstrip("_"): _lower_keys(value) if isinstance(value, dict) else value
        for key, value in table.items()
    }
