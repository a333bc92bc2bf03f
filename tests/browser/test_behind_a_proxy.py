import ssl
import subprocess
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.services import program
from tests.support.site import RULES

pytestmark = pytest.mark.slow


@pytest.fixture
def public_url(installation, tmp_path):
    """A proxy that ends TLS and tells Ringi nothing: not the scheme, nor even the host."""

    class Forward(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            del self.headers["Host"]
            upstream = HTTPConnection("127.0.0.1", installation.port)
            upstream.request(self.command, self.path, body, dict(self.headers))
            reply = upstream.getresponse()
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name.lower() != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.read())
            upstream.close()

        do_POST = do_GET

    options = "-x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key -out certificate"
    command = [program("openssl"), "req", *options.split()]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Forward) as proxy:
        proxy.socket = tls.wrap_socket(
            proxy.socket, server_side=True, do_handshake_on_connect=False
        )
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        yield f"https://127.0.0.1:{proxy.server_port}"
        proxy.shutdown()


def test_behind_tls_links_use_the_public_address_and_forms_work(
    installation, public_url, browser, sign_in
):
    installation.environment["RINGI_PUBLIC_URL"] = public_url
    installation.apply(tools={"pay": {"level": "L4"}}, agents={"a": {"tools": ["*"]}}, rules=RULES)
    arguments = ("user", "add", "ada", "--admin", "--group=reviewers", "--password-stdin")
    installation.command(*arguments, input="a pass phrase")
    agent = installation.agent("a")
    installation.start("up")
    action = agent.submit("pay")
    assert action["review_url"] == f"{public_url}/actions/{action['id']}"

    with browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        sign_in(action["review_url"], "ada", "a pass phrase", page=page)
        assert page.url == action["review_url"]
        secure = {cookie["name"] for cookie in context.cookies() if cookie["secure"]}
        assert {"ringi_session", "ringi_csrf"} <= secure
        page.get_by_role("button", name="Approve").first.click()
        page.get_by_role("button", name="Yes, approve it").click()
        expect(page.get_by_text("You approved")).to_be_visible()
        page.goto(f"{public_url}/admin/people/1")
        page.get_by_role("button", name="Make a sign-in link").click()
        expect(page.locator("#secret")).to_contain_text(f"{public_url}/sign-in/")
    assert agent.action(action)["status"] == "approved"
