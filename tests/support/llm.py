"""An OpenAI-compatible server on loopback, whose answers a test decides."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        post = json.loads(body["messages"][-1]["content"])["post"]
        request = SimpleNamespace(post=post, body=body, headers=self.headers, path=self.path)
        self.server.requests.append(request)
        answer = self.server.answer(request)
        if not isinstance(answer, tuple):
            answer = 200, {}, {"choices": [{"message": {"role": "assistant", "content": answer}}]}
        status, headers, reply = answer
        data = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {
            "content-type": "application/json",
            "content-length": len(data),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def fake_llm(answer=lambda request: request.post.split()[0]):
    """`answer` gives the model's words, or a status, headers and a body. Default: the post's first word."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.requests, server.url = answer, [], f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
