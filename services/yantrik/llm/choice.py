"""The model settings for one call: the current ones, with the caller's overrides."""

from typing import Any

from pydantic import Field, ValidationError

from yantrik.host.paths import Paths
from yantrik.host.settings import LlmSettings, SettingError, load
from yantrik.host.validation import explain
from yantrik.surface.arguments import Zoned


class Choosing(Zoned):
    """For the person's actions only: whoever gives `llm` decides where memories go."""

    llm: dict[str, Any] | None = Field(
        None, description="Settings of the [llm] section, for this call only"
    )


def settings_for(paths: Paths, args: Choosing | None) -> LlmSettings:
    llm = load(paths).llm
    if args is None or not args.llm:
        return llm
    chosen = llm.model_dump() | args.llm
    if isinstance(args.llm.get("keys"), dict):  # a table adds to the one below, as in the files
        chosen["keys"] = llm.keys | {host.lower(): name for host, name in chosen["keys"].items()}
    try:
        return LlmSettings.model_validate(chosen)
    except ValidationError as error:
        raise SettingError(f"YANTRIK_LLM__*: {explain(error, LlmSettings, 'setting')}") from None
