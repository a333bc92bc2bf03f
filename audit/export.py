from audit.models import Event
from audit.values import Json


def line(event: Event, target: Json) -> dict[str, Json]:
    """An event for people and their tools, followed by what verifying it needs."""
    details = event.details
    return {
        "seq": event.seq,
        **event.content(),
        "target": target,
        "decision": details.get("decision"),
        "approved_by": details.get("approved_by", []),
        "rules": details.get("rules", []),
        "arguments_hash": details.get("arguments_hash"),
        "started_at": details.get("started_at"),
        "result": details.get("result"),
        "mac": event.mac,
    }
