"""Scripted models, on loopback."""

from agents.providers.aliases import alias
from audit import values
from tests.support.stand_ins import Service


def calls(*proposed, text=None):
    """A turn that calls tools, each given as `(tool, arguments)`. Text arguments go as they are."""
    return {"text": text, "calls": proposed}


class ChatModel(Service):
    """A Chat Completions server that plays `script`, one entry for each request.

    An entry is text (an answer), `calls(...)`, a `(status, body)` to send as it is, or a function
    from the request's JSON to one of those.
    """

    def __init__(self):
        super().__init__()
        self.script = []

    def definition(self):
        return {"provider": "openai", "name": "scripted", "base_url": f"{self.url}/v1"}

    def answer(self, request):
        turn = self.script.pop(0) if self.script else (400, {"error": "the script has ended"})
        if callable(turn):
            turn = turn(request.json)
        if isinstance(turn, str):
            turn = calls(text=turn)
        return (200, self.completion(turn)) if isinstance(turn, dict) else turn

    def completion(self, turn):
        message = {"role": "assistant", "content": turn["text"]}
        if turn["calls"]:
            message["tool_calls"] = [
                {
                    "id": f"call_{position}",
                    "type": "function",
                    "function": {"name": alias(tool), "arguments": values.as_text(arguments)},
                }
                for position, (tool, arguments) in enumerate(turn["calls"])
            ]
        choice = {"message": message, "finish_reason": "tool_calls" if turn["calls"] else "stop"}
        return {"choices": [choice], "usage": {"total_tokens": 100}}
