"""A stand-in MCP server, and the official client at the gateway."""

import uuid
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal

from tests.support.site import RULES
from tests.support.stand_ins import Service

PAGE = 50


def listed(name, *arguments, **more):
    schema = {"type": "object", "properties": {each: {} for each in arguments}}
    return {"name": name, "description": f"Does {name}.", "inputSchema": schema} | more


def text(words, **more):
    return {"result": {"content": [{"type": "text", "text": words}]} | more}


class Upstream(Service):
    """Of the revision that has sessions. Written out, since the SDK won't serve a malformed list.

    `replies` has a tool's JSON-RPC reply, or None for a connection that breaks.
    """

    def __init__(self):
        super().__init__()
        self.tools = [listed("get", "id"), listed("put", "id", "fields")]
        self.replies, self.calls, self.sessions = {}, [], set()

    def server(self, **keys):
        levels = {"defaults": {"level": "L3"}, "tools": [{"match": "get*", "level": "L1"}]}
        return {"mcp": {"url": self.url}} | levels | keys

    def apply(self, site, hold="4s", **keys):
        """As the server `desk`. Returns the agent `bot`, whose reads run and whose writes wait."""
        agents = {"bot": {"tools": "*", "hold": hold}}
        site.apply(servers={"desk": self.server(**keys)}, agents=agents, rules=RULES)
        return site.agent("bot")

    def answer(self, request):
        if request.method != "POST":
            return 405, b""
        message, session = request.json, request.headers["Mcp-Session-Id"]
        envelope, params = {"jsonrpc": "2.0", "id": message.get("id")}, message.get("params", {})
        if message["method"] == "initialize":
            self.sessions.add(session := uuid.uuid4().hex)
            result = {
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "stand-in", "version": "1"},
            }
            return 200, envelope | {"result": result}, {"Mcp-Session-Id": session}
        if session not in self.sessions:
            return 404 if session else 400, b""
        if message["method"] == "tools/list":
            end = int(params.get("cursor", 0)) + PAGE
            more = {"nextCursor": str(end)} if end < len(self.tools) else {}
            return 200, envelope | {"result": {"tools": self.tools[end - PAGE : end]} | more}
        if message["method"] == "tools/call":
            self.calls.append((params["name"], params["arguments"]))
            reply = self.replies.get(params["name"], text(f"call {len(self.calls)}"))
            return reply and (200, envelope | reply)
        return 202, b""


class Answer:
    def __init__(self, result):
        self.text, self.is_error = result.content[0].text, result.is_error
        meta = result.meta or {}
        self.status, self.action = meta.get("ringi/status"), {"id": meta.get("ringi/action_id")}


class Gateway:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def start(self, name, arguments=None, **options):
        async def call():
            return Answer(await self.client.call_tool(name, arguments, **options))

        return self.portal.start_task_soon(call)

    def call(self, name, arguments=None, **options):
        return self.start(name, arguments, **options).result()

    def wait(self, answer):
        return self.call("ringi_wait", {"action_id": answer.action["id"]})


@contextmanager
def connect(agent, mode="auto", headers=(), verify=True):
    """`mode="legacy"` shakes hands, as clients before revision 2026-07-28 do."""
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    @asynccontextmanager
    async def connected():
        sent = {"Authorization": f"Bearer {agent.token}"} | dict(headers)
        url = agent.url.replace("/api/v1", "/mcp")
        async with (
            httpx2.AsyncClient(headers=sent, timeout=70, trust_env=False, verify=verify) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            yield client

    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(connected()) as client,
    ):
        yield Gateway(portal, client)
