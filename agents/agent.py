from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from agents.definitions import Count, Definition, Level, Text

Seconds = Annotated[float, Field(gt=0, le=30 * 86400)]


class Model(Definition):
    provider: Literal["openai", "anthropic"]
    name: Text
    base_url: Text | None = None
    api_key: Text | None = None


class Limits(Definition):
    steps: Count = 50
    seconds: Seconds = 600
    call_seconds: Seconds = 120
    tokens: Count = 500_000
    repeats: Count = 5


class Agent(Definition):
    tools: Annotated[tuple[Text, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
    max_level: Level = Level.L4
    model: Model | None = None
    instructions: str = ""
    limits: Limits = Limits()

    @property
    def is_hosted(self) -> bool:
        return self.model is not None
