"""What endpoints really answer, and that a session goes on where it can."""

import asyncio
import json

import pytest

from reviewer.sessions.walk.traffic import BrokenSession
from tests.personas.support import Answer, chat_reply, serving

pytest.importorskip("openai", reason="the extra `model` is not installed")
pytest.importorskip("playwright", reason="the extra `walk` is not installed")
pytestmark = pytest.mark.slow

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def ask(monkeypatch):
    """Ask an endpoint twice, and give the last answer, the model and the requests. Retries don't pause."""
    from reviewer.sessions.walk.model import Model

    monkeypatch.setattr("openai._base_client.MAX_RETRY_DELAY", 0)

    async def twice(model):
        try:
            return [await model.ask("Instructions", "Question", 7) for _ in range(2)][-1]
        finally:
            await model.close()

    def run(endpoint):
        with serving({"/chat/completions": lambda body: endpoint(json.loads(body))}) as site:
            model = Model("any", site.url)
            return asyncio.run(twice(model)), model, [json.loads(body) for _, body, _ in site.requests]

    return run


def failure(status):
    return Answer('{"error": {"message": "No"}}', status, JSON)


@pytest.mark.parametrize(
    ("refused", "status", "kept"),
    [
        ({"response_format"}, 500, {"seed"}),
        ({"seed"}, 400, {"response_format"}),
        ({"seed", "response_format"}, 422, set()),
    ],
)
def test_only_the_option_that_a_server_fails_on_is_left_out(ask, refused, status, kept):
    answer, _, requests = ask(lambda asked: failure(status) if refused & asked.keys() else chat_reply("Yes"))
    assert answer == "Yes"
    assert [request.keys() - {"model", "messages"} for request in requests[-2:]] == [kept, kept]


@pytest.mark.parametrize("status", [400, 401, 429, 500])
def test_a_server_that_always_fails_breaks_the_session(ask, status):
    with pytest.raises(BrokenSession, match=f"the model failed: .*{status}"):
        ask(lambda _: failure(status))


def test_a_rate_limit_that_names_no_time_is_waited_out(ask):
    limited = [failure(429)] * 8
    assert ask(lambda _: limited.pop() if limited else chat_reply("Yes"))[0] == "Yes"


@pytest.mark.parametrize(
    ("cost", "total"), [(0.5, 1), ({"input_tokens_cost": 0.1, "total_cost": 0.25}, 0.5), ("free", None)]
)
def test_a_cost_in_any_form_leaves_the_answer_usable(ask, cost, total):
    answer, model, _ = ask(lambda _: chat_reply("Yes", cost=cost))
    assert (answer, model.reported_cost, model.tokens_in) == ("Yes", total, 200)


@pytest.mark.parametrize("opening", ["<think>", ""])
def test_thoughts_are_no_part_of_the_answer(ask, opening):
    assert ask(lambda _: chat_reply(opening + 'Maybe {"action": "back"}</think>Yes'))[0] == "Yes"


def test_a_refusal_is_told_as_one(ask):
    from reviewer.sessions.walk.session import MalformedAnswer

    with pytest.raises(MalformedAnswer, match=r"The model refused\. Not that"):
        ask(lambda _: chat_reply(None, refusal="Not that"))
