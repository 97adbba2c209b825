"""A made-up shop, to plant defects in: `python serve.py [PORT]`. Each visitor has a cart of their own."""

import json
import mimetypes
import os
import secrets
import sys
from html import escape
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

STATIC = Path(__file__).with_name("static")
PRODUCTS = [
    {"id": 1, "name": "Green tea", "price": 4.5},
    {"id": 2, "name": "Plum jam", "price": 3.2},
    {"id": 3, "name": "Oat biscuits", "price": 2.8},
]
LAYOUT = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title} - Corner Shop</title><link rel="stylesheet" href="/static/shop.css">
</head>
<body>
<header>
<img id="logo" src="/static/logo.svg" alt="Corner Shop" width="40" height="40">
<nav>
<a href="/">Shop</a> <a href="/cart">Cart</a> <a href="/account">Account</a> <a href="/help">Help</a>
</nav>
<span id="count">{count} in cart</span>
</header>
<main><h1>{title}</h1>{main}</main>
<script src="/static/shop.js"></script>
</body>
</html>"""
SHOP = """<label>Search <input id="search"></label>
<label>Sort by <select id="sort"><option>name</option><option>price</option></select></label>
<ul id="products"></ul>"""
CART = """<table id="lines"><tbody>{lines}</tbody></table>
<p id="total">Total: ${total:.2f}</p>
<form method="post" action="/cart/empty"><button id="empty">Empty the cart</button></form>
<p><a href="/checkout">Go to checkout</a></p>"""
CHECKOUT = """<form method="post" action="/checkout">{problem}
<label>Name <input id="name" name="name"></label>
<label>Note for the driver <input id="note" name="note"></label>
<button id="order">Place the order</button></form>"""
ACCOUNT = """<label>Town <input id="town" value="{town}"></label>
<label><input id="news" type="checkbox"> Send me news</label>
<button id="save">Save</button> <button id="close">Close my account</button>
<p id="status" role="status"></p>"""
HELP = """<p id="delivery">We deliver within 3 days.</p>
<details><summary>Can I return jam?</summary>Yes, if the jar is sealed.</details>"""
visitors = {}


class Shop(BaseHTTPRequestHandler):
    def visitor(self):
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("visitor")
        self.key = cookie.value if cookie else secrets.token_hex(8)
        return visitors.setdefault(self.key, {"cart": [], "town": "", "name": ""})

    def do_GET(self):
        visitor, path = self.visitor(), urlsplit(self.path).path
        cart = visitor["cart"]
        lines = "".join(f"<tr><td>{item['name']}</td><td>${item['price']:.2f}</td></tr>" for item in cart)
        pages = {
            "/": ("Groceries", SHOP),
            "/cart": ("Your cart", CART.format(lines=lines, total=sum(item["price"] for item in cart))),
            "/checkout": ("Checkout", CHECKOUT.format(problem="")),
            "/thanks": ("Thank you", f'<p id="thanks">It is on its way, {escape(visitor["name"])}.</p>'),
            "/account": ("Your account", ACCOUNT.format(town=escape(visitor["town"]))),
            "/help": ("Help", HELP),
        }
        file = STATIC / Path(path).name
        if path in pages:
            self.page(*pages[path])
        elif path == "/api/products":
            self.send(json.dumps(PRODUCTS), "application/json")
        elif path.startswith("/static/") and file.is_file():
            self.send(file.read_text("utf-8"), mimetypes.guess_type(file)[0])
        else:
            self.send("Not found", "text/plain", 404)

    def do_POST(self):
        visitor = self.visitor()
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self.path == "/api/cart":
            visitor["cart"] += [item for item in PRODUCTS if item["id"] == json.loads(body)["id"]]
            self.send(json.dumps({"count": len(visitor["cart"])}), "application/json")
        elif self.path == "/api/account":
            visitor["town"] = json.loads(body)["town"]
            self.send(json.dumps({"message": "Saved"}), "application/json")
        elif self.path == "/cart/empty":
            visitor["cart"] = []
            self.send("", "text/plain", 303, "/cart")
        elif name := dict(parse_qsl(body)).get("name"):
            visitor.update(cart=[], name=name)
            self.send("", "text/plain", 303, "/thanks")
        else:
            self.page("Checkout", CHECKOUT.format(problem='<p id="problem" role="alert">Give a name.</p>'))

    def page(self, title, main):
        count = len(visitors[self.key]["cart"])
        self.send(LAYOUT.format(title=title, main=main, count=count), "text/html; charset=utf-8")

    def send(self, text, kind, status=200, location=None):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.send_header("Set-Cookie", f"visitor={self.key}; Path=/; HttpOnly")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    port = int(sys.argv[1] if sys.argv[1:] else os.environ.get("PORT", 8000))
    ThreadingHTTPServer(("127.0.0.1", port), Shop).serve_forever()
