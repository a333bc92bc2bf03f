from typing import Any

from django.db import models

from audit import values
from audit.values import Json


class ExactJSONField(models.Field):
    """JSON kept as text, because jsonb reorders keys and Django reads its numbers as floats."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Json:
        return None if value is None else values.load(value)

    def get_prep_value(self, value: Json) -> str | None:
        return None if value is None else values.dump(value)
