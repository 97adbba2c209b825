"""A timestamp authority on loopback, answered by OpenSSL."""

import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from asn1crypto import cms, tsp

_CONFIG = """
[req]
distinguished_name = names
[names]
[root]
basicConstraints = critical, CA:true
keyUsage = critical, keyCertSign
[signer]
keyUsage = critical, digitalSignature
extendedKeyUsage = critical, timeStamping
[tsa]
default_tsa = authority
[authority]
serial = serial
signer_cert = signer.pem
signer_key = signer.key
signer_digest = sha256
default_policy = 1.2.3.4.1
digests = sha256
ess_cert_id_alg = sha256
[refusing]
serial = serial
signer_cert = signer.pem
signer_key = signer.key
signer_digest = sha256
default_policy = 1.2.3.4.1
digests = sha384
"""


class Authority:
    """The path of its address picks how it behaves."""

    def __init__(self, folder):
        self._folder = folder
        self._last_reply = b""
        (folder / "openssl.cnf").write_text(_CONFIG)
        (folder / "serial").write_text("01\n")
        new = "req -config openssl.cnf -x509 -days 2 -nodes -newkey"
        small_key = "ec -pkeyopt ec_paramgen_curve:P-256"
        for name in ("root", "stranger"):
            self.openssl(
                f"{new} {small_key} -subj /CN={name} -extensions root -keyout {name}.key -out {name}.pem"
            )
        # The signer comes first in a reply, and with a larger key it is out of DER order there.
        signed = "-CA root.pem -CAkey root.key -keyout signer.key -out signer.pem"
        self.openssl(f"{new} rsa:2048 -subj /CN=test-authority -extensions signer {signed}")
        self.root, self.stranger = folder / "root.pem", folder / "stranger.pem"
        authority = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                query = self.rfile.read(int(self.headers["Content-Length"]))
                reply = authority.answer(self.path, query)
                self.send_response({"/down": 503, "/moved": 302}.get(self.path, 200))
                self.send_header("Location", "/")
                self.end_headers()
                self.wfile.write(reply)

            def log_message(self, *_):
                pass

        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def openssl(self, words, *more):
        command = ["openssl", *words.split(), *map(str, more)]
        return subprocess.run(command, cwd=self._folder, check=True, capture_output=True).stdout

    def answer(self, path, query):
        if path in ("/down", "/moved", "/page"):
            return b"<html>Not here</html>"
        if path != "/replay":
            (self._folder / "query").write_bytes(query)
            options = {"/refusing": "-section refusing", "/bare": ""}.get(path, "-chain root.pem")
            self._last_reply = self.openssl(f"ts -reply -config openssl.cnf -queryfile query {options}")
        if path == "/pss":
            self._last_reply = self._signed_with_pss(self._last_reply)
        return self._last_reply

    def _signed_with_pss(self, reply):
        """`openssl ts` can't sign in that way, but `openssl cms` can sign the same content."""
        response = tsp.TimeStampResp.load(reply)
        content = response["time_stamp_token"]["content"]["encap_content_info"]["content"]
        (self._folder / "content").write_bytes(bytes(content))
        token = self.openssl(
            "cms -sign -binary -nodetach -cades -in content -outform DER -econtent_type id-smime-ct-TSTInfo"
            " -signer signer.pem -inkey signer.key -keyopt rsa_padding_mode:pss"
        )
        return tsp.TimeStampResp(
            {"status": response["status"], "time_stamp_token": cms.ContentInfo.load(token)}
        ).dump()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
