"""Sends headers at once, and the answer 1.5 s later. Usage: python serve.py PORT"""

import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAGE = """<!doctype html>
<meta charset=utf-8><title>Shop</title><link rel=icon href=data:,>
<h1>Parcels</h1><button id=track>Track my parcel</button><p id=said></p>
<script>
track.addEventListener("click", async () => {
  if (location.search == "?events") {
    const source = new EventSource("/events");
    source.onmessage = (event) => { said.textContent = event.data; source.close(); };
  } else {
    const text = await (await fetch("/stream")).text();
    if (location.search != "?dead") said.textContent = text;
  }
});
</script>"""


class Handler(BaseHTTPRequestHandler):
    def start(self, status, kind, *headers):
        self.send_response(status)
        for name, value in (("Content-Type", kind), *headers):
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        if self.path in ("/events", "/stream"):
            events = self.path == "/events"
            self.start(
                200, "text/event-stream" if events else "application/x-ndjson", ("Cache-Control", "no-store")
            )
            time.sleep(1.5)
            self.wfile.write(b"data: On its way\n\n" if events else b'"On its way"\n')
        else:
            self.start(200, "text/html")
            self.wfile.write(PAGE.encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
