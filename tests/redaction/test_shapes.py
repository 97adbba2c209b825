"""Secrets that no source named: what goes, what stays, and that redacting twice changes nothing."""

import json
import random
import re
import string

import pytest

from reviewer.redaction import Kept, Redactor, redact

TOKEN = "h4Tn8Wc2Lr6Yb9Kd3Fs7Gm5Xp1Vz0QeA"
HEX = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"
UUID = "550e8400-e29b-41d4-a716-446655440000"
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.dBjftJeZ4CVP"


def without_numbers(text):
    return re.sub(r"\[removed-\w{10}\]", "[#]", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"/me?access_token={TOKEN}&tab=2", "/me?access_token=[removed]&tab=2"),
        (f"/bag;jsessionid={TOKEN}?sort=new", "/bag?sort=new"),
        (f"/bag;sid={HEX}/1", "/bag/1"),
        ("/(S(lit3py55t21z5v55vlm25s55))/bag.aspx", "/bag.aspx"),
        *(
            (f"/cb?{name}={value}&sort=new", f"/cb?{name}=[removed]&sort=new")
            for name in ("code", "key", "sig", "ticket", "pass", "X-Amz-Signature", "user[password]")
            for value in (TOKEN, HEX, "493817")
        ),
        ("/in?password=tulip", "/in?password=[removed]"),
        (f"/in?h={HEX}", "/in?h=[#]"),
        (f"/#access_token={UUID}&expires_in=60", "/#access_token=[removed]&expires_in=60"),
        (f"/in?next=%2Fme%3Ftoken%3D{TOKEN}", "/in?next=%2Fme%3Ftoken%3D[removed]"),
        (
            "/in?next=%252Fme%253Fpwd%253Dtulip%2526a%253D1",
            "/in?next=%252Fme%253Fpwd%253D[removed]%2526a%253D1",
        ),
        (f"/in?next=%2Finvite%2F{TOKEN}", "/in?next=%2Finvite%2F[#]"),
        (f"/invite/{TOKEN}", "/invite/[#]"),
        (f"/files/{TOKEN}/edit", "/files/[#]/edit"),
        (f"/reset-password/{HEX}", "/reset-password/[#]"),
        (f"/verify/{UUID}/", "/verify/[#]/"),
        (f"/reset/MQ/c3kq1z-{HEX[:32]}/", "/reset/MQ/[#]/"),
        ("postgres://kim:p@ss@db/shop", "postgres://db/shop"),
        (f"Denied: Bearer {TOKEN}", "Denied: Bearer [removed]"),
        (f"Denied: bearer {HEX}.", "Denied: bearer [removed]."),
        ("Denied: Bearer abc123", "Denied: Bearer [removed]"),
        ("Sent Cookie: sid=abc; x=1 and failed", "Sent Cookie: [removed] and failed"),
        ("Authorization: Basic a2ltOnB3", "Authorization: [removed]"),
        (f"X-Api-Key: {HEX}", "X-Api-Key: [removed]"),
        ('{"user": "kim", "password": "a b \\"c\\""}', '{"user": "kim", "password": "[removed]"}'),
        ('body "{\\"token\\":\\"tulip\\"}"', 'body "{\\"token\\":\\"[removed]\\"}"'),
        ("DB_PASSWORD=tulip npm test", "DB_PASSWORD=[removed] npm test"),
        ("login --password Fig-Heron-2208 failed", "login --password [removed] failed"),
        ("Invalid API key: abc123xyz", "Invalid API key: [removed]"),
        ("Wrong password: hunter22", "Wrong password: [removed]"),
        ("The password 'tulip' is wrong", "The password '[removed]' is wrong"),
        ('<input value="tulip" type=password>', '<input value="[removed]" type=password>'),
        (f'<meta name="csrf-token" content="{HEX}">', '<meta name="csrf-token" content="[removed]">'),
        ('<a href="/a?b=1&amp;token=tulip">', '<a href="/a?b=1&amp;token=[removed]">'),
        ("locator('#password').fill('tulip')", "locator('#password').fill('[removed]')"),
        ("page.fill('#password', 'tulip')", "page.fill('#password', '[removed]')"),
        (f"Bad {JWT} here", "Bad [#] here"),
        ("as AKIAIOSFODNN7EXAMPLE", "as [#]"),
        ("with wJalrXUtnFEMI/K7MDENG/bPxRfiCYzq8Jw2kKEY", "with [#]"),
        ("-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- read", "[#] read"),
        ("Card 4242 4242 4242 4242 declined", "Card [removed] declined"),
        ("Card 3782 822463 10005 declined", "Card [removed] declined"),
        ("/pay?card=4242424242424242", "/pay?card=[removed]"),
        (f"/share/{HEX}/edit", "/share/[#]/edit"),
        (f"/in?magic={UUID}", "/in?magic=[removed]"),
        (f"Incorrect API key provided: {HEX}", "Incorrect API key provided: [removed]"),
        (f"Session {HEX} has expired", "Session [removed] has expired"),
        (f"Bearer\n{HEX}", "Bearer\n[removed]"),
        (f"<token>{HEX}</token>", "<token>[removed]</token>"),
        (f"setItem('token', '{HEX}')", "setItem('token', '[removed]')"),
        (f'{{"name": "token", "value": "{HEX}"}}', '{"name": "token", "value": "[removed]"}'),
        ("curl -s -u kim:tulip /me", "curl -s -u kim:[removed] /me"),
    ],
)
def test_a_secret_goes_and_the_rest_stays(text, expected):
    assert without_numbers(redact(text)) == expected
    assert redact(redact(text)) == redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "/post/42/a-long-readable-title?sort=new&page=2",
        "/exam?assessment=12&author=kim&code=US&key=name&ticket=42&token_type=bearer&state=open",
        f"/orders/{UUID}?id={UUID}&commit={HEX}",
        f"/view?order={UUID}&ticket=PROJ-1234&code=SUMMER24&key=item_42&session=2",
        f"/commit/{HEX}",
        "/u/01ARZ3NDEKTSV4RRFFQ69G5FAV/V1StGXR8_Z5jdHi6B-myT/watch?v=dQw4w9WgXcQ",
        "/wiki/Wolfgang_Amadeus_Mozart_(1756-1791)/szczegolowy-przewodnik-po-bydgoszczy",
        "/invite/accept-terms/password/forgot",
        "/static/js/main.3f2a9c1b.chunk.js?from=2026-12-30T06:48:08Z",
        "#password:nth-child(2) > input[type=password][name=token]",
        '#token h2.title-1, [data-token="ETH"], [data-session="2026-01"]',
        ".Button_primaryButton__3xK9a.MuiButtonBase-root",
        "auth.spec.ts:12:5 › reset password step-1 › testUserCanResetPasswordWith2FA",
        "javascript.express.security.audit.xss.direct-response-write secrets:S6290",
        "WCAG2AA.Principle1.Guideline1_4.1_4_3.G18.Fail",
        "tool:9f86d081884c7d65",
        "SyntaxError: Unexpected token: 'export'",
        "Password: required. Bearer token missing. Invalid token: expired. pass=3 fail=0",
        "Error code: 0x80070005, key=Enter, token = request.args.get('t1')",
        '<input type="submit" id="reset-password" value="Reset">',
        "Order 4000 1234 5678 9011 and order 4242424242424242",
        f"/session/{UUID}/download/annual-report?postal_code=SW1A1AA&reset=1&access=public",
        "expected ['password', 'username'] in <token>missing</token>",
    ],
)
def test_ordinary_values_stay(text):
    assert redact(text) == text


def test_random_tokens_of_every_common_alphabet_go():
    draw = random.Random(1)
    base62 = string.ascii_letters + string.digits
    for alphabet in (base62, base62 + "-_", base62 + "+/", string.ascii_lowercase + string.digits):
        tokens = ["".join(draw.choices(alphabet, k=40)) for _ in range(200)]
        assert sum(token in redact(f"Could not use {token} here") for token in tokens) <= 1


def test_pages_that_differ_in_a_token_stay_two_and_one_that_the_study_names_stays_whole():
    pages = [f"/doc/{TOKEN}", f"/doc/{TOKEN[::-1]}"]
    assert len({redact(page) for page in pages}) == 2
    redactor = Redactor(kept=Kept(places=[pages[0]]))
    assert [redactor.row({"page": page})["page"] for page in pages] == [pages[0], redact(pages[1])]


def test_a_kept_key_keeps_its_value_unless_it_is_plainly_a_secret():
    redactor = Redactor(kept=Kept(query=["assessment", "session", "ticket", "sessionid"]))
    kept = "/exam?assessment=12&session=3&ticket=PROJ-1234"
    assert redactor.address(f"{kept}&sessionid=abc123") == f"{kept}&sessionid=[removed]"


def test_a_row_is_redacted_by_its_columns():
    row = Redactor().row(
        {
            "run_id": TOKEN,
            "page": "/home/feed",
            "summary": "at /home/kim/app.js",
            "Password": "tulip",
            "tokens_in": "12",
            "seq": 3,
            "spellings": json.dumps(['a[href="/me?token=tulip"]', "#me"]),
            "also_at": [["/me?token=tulip", "#me"]],
        }
    )
    assert row == {
        "run_id": TOKEN,
        "page": "/home/feed",
        "summary": "at ~/app.js",
        "Password": "[removed]",
        "tokens_in": "12",
        "seq": 3,
        "spellings": json.dumps(['a[href="/me?token=[removed]"]', "#me"]),
        "also_at": [["/me?token=[removed]", "#me"]],
    }
