"""Form fields for text that people type."""

from typing import Any

from django import forms


def unix_lines(text: str) -> str:
    """Browsers send every line end as CRLF, whatever it was."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


class Prose(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str:
        return unix_lines(super().to_python(value) or "")
