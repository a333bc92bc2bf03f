class Refused(Exception):
    """The change was not made. The message says why, and is safe to show to the caller."""


class NotYours(Refused):
    """The caller may see this, but not do that to it."""


class Conflict(Refused):
    """The action or run is no longer in the state that the change needs."""


class Unacceptable(Refused):
    """What the caller sent can't be used."""
