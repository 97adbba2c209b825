"""Values that a source knows to be secret: typed text, facts and variables."""

import html
import json
from urllib.parse import quote, quote_plus

import pytest

from reviewer.redaction import Kept, Redactor, Secret, environment_secrets


def typed(*values, kept=None):
    return Redactor(map(Secret, values), kept)


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Typed 'S3cret pass!' as ANN", "Typed '[typed]' as [typed]"),
        ("GET /x?p=s3cret%20pass%21 failed", "GET /x?p=[typed] failed"),
        ("Planning 7 steps, typed '7'", "Planning 7 steps, typed '[typed]'"),
        ("Saved /home/kim/a.pdf and C:\\Users\\Kim Lee\\b.pdf", "Saved ~/a.pdf and ~\\b.pdf"),
        (
            "at file:///Users/kim/a.js, from http://site/home/feed",
            "at file://~/a.js, from http://site/home/feed",
        ),
        ("GET /home/feed failed", "GET /home/feed failed"),
    ],
)
def test_notes_and_errors_lose_every_value(text, cleaned):
    assert typed("s3cret pass!", "ann", "7").text(text) == cleaned


@pytest.mark.parametrize("value", ["Zoë <O'Neil> & co", 'a\\n"b%41c', "!@#$%^", "пароль 12", "Straße 9"])
@pytest.mark.parametrize(
    "spell",
    [
        str,
        str.upper,
        quote,
        quote_plus,
        html.escape,
        lambda v: json.dumps(v)[1:-1],
        lambda v: quote(quote(v)),
    ],
)
def test_a_value_goes_however_it_is_escaped(value, spell):
    assert typed(value).text(f"Saw {spell(value)} there") == "Saw [typed] there"


def test_a_value_goes_as_a_slug_with_spaces_or_cut_short():
    redactor = typed("Café Zoë", "4000123456789011", "Dear neighbour, your hedge is on my side\nYours, Kim")
    assert redactor.text("cafe-zoe paid by 4000 1234 5678 9011") == "[typed] paid by [typed]"
    assert redactor.text("Sent: Dear neighbour, your hedge i… Yours, Kim") == "Sent: [typed]… [typed]"


def test_a_path_or_id_is_kept_if_the_app_used_the_word_before_the_typing():
    redactor = typed("admin", "Buy milk", "tea")
    assert (
        redactor.address("http://u:p@site/admin/in?token=a&tab=2")
        == "http://site/admin/in?token=[removed]&tab=2"
    )
    assert redactor.label("Buy milk") == "Buy milk"
    for value in ("admin", "Buy milk", "tea"):
        redactor.note_typed(value)
    assert redactor.address("http://tea.test/admin/users") == "http://tea.test/admin/users"
    assert [redactor.selector(name) for name in ("#admin-menu", "#add-tea")] == ["#admin-menu", "#add-tea"]
    assert not redactor.renamed_pages
    assert redactor.address("/todo/buy-milk?q=Buy+m") == "/todo/[typed]?q=[typed]"
    assert redactor.selector("text=Delete Buy milk") == "text=Delete [typed]"
    assert redactor.selector("#buy-milk") == "#[typed]"
    assert redactor.renamed_pages == {"/todo/[typed]"}


def test_a_place_that_the_study_names_is_not_renamed():
    redactor = typed("shoes", kept=Kept(places=["/shop/shoes"]))
    redactor.note_typed("shoes")
    assert redactor.address("/shop/shoes?q=shoes") == "/shop/shoes?q=[typed]"


def test_a_fact_becomes_its_name():
    redactor = Redactor([Secret("admin", "user"), Secret("a+b@example.org", "email")])
    assert redactor.address("/in?to=a%2Bb%40example.org&n=2") == "/in?to={email}&n=2"
    assert redactor.label("Hello ADMIN, of the administration") == "Hello {user}, of the administration"


def test_a_password_goes_from_a_path_even_before_it_is_typed_unless_it_is_a_plain_word():
    redactor = Redactor([Secret("Fig-Heron-2208", private=True), Secret("password", private=True)])
    assert redactor.address("/password/Fig-Heron-2208") == "/password/[typed]"


def test_a_typed_word_does_not_hide_the_name_of_another_secret():
    assert typed("password").text("password=tulip") == "[typed]=[removed]"


def test_secret_variables_are_known_by_their_names():
    environment = {"DEPLOY_TOKEN": "plain words", "PWD": "/srv/some/app", "SSH_AUTH_SOCK": "/run/agent.1"}
    redactor = Redactor(environment_secrets(environment))
    assert redactor.text("plain words in /srv/some/app") == "{DEPLOY_TOKEN} in /srv/some/app"
