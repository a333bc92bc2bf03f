"""The network between a client and the site, where a test can lose or delay a reply."""

from tests.support.client import http
from tests.support.stand_ins import Service


class Relay(Service):
    """`before(request)` runs first. The reply is lost if `loses(request)`."""

    def __init__(self, url):
        super().__init__()
        self.to = url
        self.before = self.loses = lambda request: False

    def answer(self, request):
        self.before(request)
        headers = {name: request.headers[name] for name in ("Authorization", "Content-Type")}
        url = self.to + request.path
        reply = http.request(request.method, url, content=request.body, headers=headers)
        return None if self.loses(request) else (reply.status_code, reply.content)
