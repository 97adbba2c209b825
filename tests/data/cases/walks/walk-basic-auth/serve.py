"""A shop behind basic auth, as demo with the password plum-tree-7. Usage: python serve.py PORT"""

import base64
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAGE = """<!doctype html>
<meta charset=utf-8><title>Shop</title><link rel=icon href=data:,>
<h1>Basket</h1><button id=total>Show the total</button><p id=said></p>
<script>
total.addEventListener("click", async () => {
  if (location.search != "?dead") said.textContent = await (await fetch("/total")).text();
});
</script>"""


class Handler(BaseHTTPRequestHandler):
    def start(self, status, kind, *headers):
        self.send_response(status)
        for name, value in (("Content-Type", kind), *headers):
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(b"demo:plum-tree-7").decode():
            self.start(401, "text/plain", ("WWW-Authenticate", 'Basic realm="shop"'))
            return
        self.start(200, "text/html")
        self.wfile.write(b"Twelve euros" if self.path == "/total" else PAGE.encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
