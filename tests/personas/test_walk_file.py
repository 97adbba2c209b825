"""walk.toml, personas, hosts and redaction, none of which needs a browser."""

from collections import Counter

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.sessions.walk.goals import Until
from reviewer.sessions.walk.hosts import allowed_origins
from reviewer.sessions.walk.people import ARCHETYPES, Population, make_personas
from reviewer.sessions.walk.walk_file import read_walk_file

FILE = """
viewport = "900x600"
avoid = "Delete account"
[archetypes.skimmer]
patience = 4
[archetypes.hasty]
retries = 9
[populations.second]
seed = 2
mix = { skimmer = 3, careful = 1 }
[goals.saved]
start = "/"
avoid = ["#wipe"]
[[goals.saved.steps]]
want = "Log in"
facts = { username = "zoë", password = { env = "DEMO_PASSWORD" }, age = 7, news = false, born = 1990-02-03 }
until = { page = "/home" }
[goals.idle]
like = "saved"
persistence = 0.3
viewport = [400, 700]
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "walk.toml").write_text(text, encoding=encoding, newline="\r\n")
    return read_walk_file(tmp_path / "walk.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_whole_format(tmp_path, encoding):
    file = read(tmp_path, FILE, encoding)
    saved, idle = file.goal("saved")[1], file.goal("idle")[1]
    assert (saved.viewport, saved.avoid) == ((900, 600), ("Delete account", "#wipe"))
    assert idle == saved._replace(persistence=0.3, viewport=(400, 700))
    facts = saved.with_facts_from({"DEMO_PASSWORD": "s3cret"}, [("password", "DEMO_PASSWORD")]).steps[0].facts
    assert [fact.value for fact in facts] == ["zoë", "s3cret", "7", "false", "1990-02-03"]
    assert file.archetypes["hasty"] == ARCHETYPES["hasty"]._replace(retries=9)
    personas = make_personas(file.population("second"), file.archetypes, 12)
    assert Counter(persona.archetype for persona in personas) == {"skimmer": 9, "careful": 3}
    with pytest.raises(ReviewerError, match="'DEMO_PASSWORD', which is not set"):
        saved.with_facts_from({}, [("password", "DEMO_PASSWORD")])
    with pytest.raises(ReviewerError, match=r"no population 'secnd' in the file\. Did you mean 'second'"):
        file.population("secnd")


def test_a_file_reads_no_variable_without_consent(tmp_path):
    goal, environment = read(tmp_path, FILE).goal("saved")[1], {"DEMO_PASSWORD": "theirs", "MINE": "mine"}
    for consent in ([], [("username", "MINE")]):
        with pytest.raises(ReviewerError, match="add --fact-env password=DEMO_PASSWORD"):
            goal.with_facts_from(environment, consent)
    assert goal.with_facts_from(environment, [("password", "MINE")]).steps[0].facts[1].value == "mine"
    with pytest.raises(ReviewerError, match="no fact 'pasword'"):
        goal.with_facts_from(environment, [("pasword", "MINE")])


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (
            "until =",
            "untill =",
            r"goals.saved.steps\]\] number 1: unknown key 'untill'. Did you mean 'until'",
        ),
        ('until = { page = "/home" }', "", "goals.saved\\]: Say when they are done"),
        ('"/home"', '"home"', "A page starts with a slash"),
        ('like = "saved"', 'like = "idle"', "can't be like itself"),
        ("skimmer = 3", "skimer = 3", "Did you mean 'skimmer'"),
        ("skimmer = 3, careful = 1", "skimmer = 0", "a share above 0"),
        ("patience = 4", "care = 4", "care is '?4'?, but must be a number from 0 to 1"),
        ("0.3", "nan", "must be a number from"),
        ('"900x600"', '"wide"', "such as 1280x800"),
        ("age = 7", "age = [7]", "'age' must be one value"),
        ("seed = 2", "seed = ", "walk.toml is not valid TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, before, after, message):
    with pytest.raises(ReviewerError, match=message):
        read(tmp_path, FILE.replace(before, after))


def test_more_sessions_only_add_people_and_another_seed_gives_others():
    few, many = (make_personas(Population(1), ARCHETYPES, count) for count in (5, 30))
    assert many[:5] == few
    assert len({persona.patience for persona in many}) == 30
    others = make_personas(Population(2), ARCHETYPES, 30)
    assert not {persona.name for persona in many} & {persona.name for persona in others}
    assert all(0.75 <= persona.patience / ARCHETYPES[persona.archetype].patience <= 1.25 for persona in many)


@pytest.mark.parametrize(
    ("page", "address", "is_met"),
    [
        ("/saved", "/saved/?from=home#top", True),
        ("/saved", "/saved/1", False),
        ("/item/:id", "/item/7", True),
        ("/item/:id", "/item/7/edit", False),
        ("*/edit", "/item/7/edit", True),
        ("/café", "/caf%C3%A9", True),
        ("/#/active", "/#/active", True),
        ("/", "/#/active", False),
        ("/#prices", "/#prices", True),
        ("/#prices", "/", False),
        ("/list?tab=2", "/list?tab=1", False),
        ("/list?tab=2", "/list?a=b&tab=2", True),
    ],
)
def test_until_page(page, address, is_met):
    assert Until(page).is_on_page(f"http://localhost:1{address}") is is_met


@pytest.mark.parametrize("host", ["app.example", "192.0.2.1", "localhost.example", "127.0.0.1@app.example"])
def test_a_host_that_is_not_loopback_needs_the_flag(host):
    with pytest.raises(ReviewerError, match="--i-may-test-this-host"):
        allowed_origins(f"http://{host}/", [], False)
    with pytest.raises(ReviewerError, match="--i-may-test-this-host"):
        allowed_origins("http://localhost/", [host], False)
    assert allowed_origins(f"http://{host}/", [], True).own == (host.rpartition("@")[2], 80)


def test_a_host_is_allowed_whole_or_on_one_port():
    allowed = allowed_origins(
        "http://localhost:3000", ["::1", "127.0.0.2:81", "https://App.localhost/x"], False
    )
    for address in (
        "ws://localhost:3000/a",
        "http://[::1]:9",
        "http://127.0.0.2:81",
        "https://app.localhost",
    ):
        assert allowed.admits(address)
    for address in (
        "http://localhost:3001",
        "http://localhost",
        "http://127.0.0.2",
        "http://app.localhost",
        "data:,",
    ):
        assert not allowed.admits(address)
    for pattern in ("*", "*.localhost", "a, EXCLUDE *"):
        with pytest.raises(ReviewerError, match="no wildcard"):
            allowed_origins("http://localhost", [pattern], True)
    for url in ("file:///index.html", "http://app.example\\@localhost", "http://localhost:port"):
        with pytest.raises(ReviewerError, match="not a web address"):
            allowed_origins(url, [], True)
