"""A real HTTP server on loopback, whose replies each test writes."""

import contextlib
import http.server
import select
import socket
import socketserver
import threading
from dataclasses import dataclass
from email.message import Message

HTML = "text/html; charset=utf-8"


@dataclass
class Seen:
    method: str
    path: str
    headers: Message
    body: bytes


class Exchange(http.server.BaseHTTPRequestHandler):
    """What a route's function is given. `wfile` is the raw socket, for misbehaving."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def reply(self, body=b"", status=200, content_type=HTML, headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.start(status, content_type, {"Content-Length": len(body), **(headers or {})})
        self.wfile.write(body)

    def start(self, status=200, content_type=HTML, headers=None):
        """Send the headers alone. Without a length, the body ends when the function returns."""
        headers = headers or {}
        self.send_response(status)
        if content_type:
            self.send_header("Content-Type", content_type)
        for name, value in headers.items():
            self.send_header(name, str(value))
        if "Content-Length" not in headers:
            self.send_header("Connection", "close")
        self.end_headers()

    def pause(self, seconds):
        """Sleep, but no longer than the server lives. Returns whether it still does."""
        return not self.server.stopping.wait(seconds)

    def _serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        self.server.requests.append(Seen(self.command, self.path, self.headers, self.body))
        routes = self.server.routes
        route = routes.get(self.path) or routes.get(self.path.partition("?")[0]) or routes.get("*")
        if route:
            route(self)
        else:
            self.reply("no such page", 404)

    do_GET = do_POST = do_PUT = do_CONNECT = _serve

    def handle(self):
        with contextlib.suppress(OSError):  # many tests hang up on purpose
            super().handle()

    def log_message(self, *arguments):
        pass


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 256

    def __init__(self, host="127.0.0.1", tls=None, port=0):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), Exchange)
        if tls:
            self.socket = tls.wrap_socket(self.socket, True, do_handshake_on_connect=False)
        self.host, self.port = host, self.server_address[1]
        authority = f"[{host}]" if ":" in host else host
        self.origin = f"{'https' if tls else 'http'}://{authority}:{self.port}"
        self.routes, self.requests, self.connections = {}, [], 0
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def process_request(self, request, client_address):
        self.connections += 1
        super().process_request(request, client_address)

    def route(self, path, function):
        """Answer `path` ("*" for any) by calling `function(exchange)`. Returns its URL."""
        self.routes[path] = function
        return self.origin + path

    def serve(self, path, body=b"", status=200, content_type=HTML, headers=None):
        """Answer `path` with a fixed reply. Returns its URL."""
        return self.route(path, lambda x: x.reply(body, status, content_type, headers))

    def redirect(self, path, location, status=302, headers=None):
        return self.serve(path, status=status, headers={"Location": location, **(headers or {})})

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


def relay(client, port):
    """Pass bytes both ways between a client and a port on loopback, as a proxy does."""
    with socket.create_connection(("127.0.0.1", port)) as upstream:
        while ready := select.select([client, upstream], [], [], 5)[0]:
            if not (data := ready[0].recv(65536)):
                return
            (upstream if ready[0] is client else client).sendall(data)
