"""A real SMTP server on loopback."""

from dataclasses import dataclass
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.services import free_port


@dataclass
class Mail:
    sender: str
    recipients: list[str]  # Of the envelope, so Bcc is among them.
    content: bytes

    @property
    def message(self):
        return message_from_bytes(self.content, policy=policy.default)

    @property
    def text(self):
        return self.message.get_body(["plain"]).get_content().replace("\r\n", "\n")


class MailServer:
    """Keeps what it accepts in `mails`. Its port is known before it starts, and refuses until then.

    `answer(mail)` returns the reply to DATA. Options are those of aiosmtpd's `Controller`.
    """

    def __init__(self, **options):
        self.mails, self.port, self._options = [], free_port(), options

    def answer(self, mail):
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = Mail(envelope.mail_from, envelope.rcpt_tos, envelope.content)
        reply = self.answer(mail)
        if reply.startswith("2"):
            self.mails.append(mail)
        return reply

    def __enter__(self):
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="test", ready_timeout=30, **self._options
        )
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()
