"""Records the site as a browser-use history. The model is a script, and telemetry is off.

In an environment that has `browser-use<1`:  python -m tests.traces.record.browser_use_agent FOLDER
"""

import asyncio
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

os.environ.update(
    ANONYMIZED_TELEMETRY="false",
    BROWSER_USE_CLOUD_SYNC="false",
    BROWSER_USE_VERSION_CHECK="false",
    BROWSER_USE_LOGGING_LEVEL="result",
)

from browser_use import Agent, BrowserProfile, BrowserSession
from browser_use.llm.views import ChatInvokeCompletion

from tests.traces.record.server import CLICKED, SECRET, serving


class ScriptedModel:
    """Answers each step with the next action of a script, finding its element by id."""

    model = model_name = name = provider = "scripted"
    _verified_api_keys = True

    def __init__(self, session, script):
        self._session = session
        self._script = iter(script)

    async def ainvoke(self, messages, output_format=None, **options):
        action, element_id, parameters = next(self._script)
        if element_id:
            elements = await self._session.get_selector_map()
            found = (index for index, node in elements.items() if node.attributes.get("id") == element_id)
            parameters = {"index": next(found, 99999), **parameters}
        if action == "switch":
            tabs = await self._session.get_tabs()
            parameters = {"tab_id": next(tab.target_id[-4:] for tab in tabs if not tab.url.endswith("/help"))}
        answer = {
            "evaluation_previous_goal": "The last step ran.",
            "memory": "",
            "next_goal": " ".join(filter(None, [action.capitalize(), element_id, parameters.get("text")])),
            "action": [{action: parameters}],
        }
        return ChatInvokeCompletion(completion=output_format.model_validate(answer), usage=None)


def visit(address):
    yield "navigate", None, {"url": address}
    # An alert stalls browser-use until its screenshot times out.
    for name in CLICKED[:-1]:
        for _ in range(3):
            yield "click", name, {}
            if name in ("help", "terms"):
                yield "switch", None, {}
    yield "input", "secret", {"text": SECRET}
    yield "done", None, {"text": "The coupon never applied.", "success": False}


def meet_faults(address):
    yield "navigate", None, {"url": f"{address}/faults"}
    yield "input", "city", {"text": SECRET}
    yield "input", "street", {"text": "Elm Row"}
    yield "select_dropdown", "size", {"text": "Large"}
    yield "click", "throws", {}
    yield "click", "send", {}
    yield "done", None, {"text": "Sent.", "success": True}


async def record(address, script, path):
    with tempfile.TemporaryDirectory() as scratch:
        profile = BrowserProfile(
            executable_path=shutil.which("chromium-headless-shell"),
            headless=True,
            keep_alive=True,
            chromium_sandbox=False,
            enable_default_extensions=False,
            highlight_elements=False,
            allowed_domains=[address],
            user_data_dir=f"{scratch}/profile",
            downloads_path=f"{scratch}/downloads",
            viewport={"width": 800, "height": 600},
        )
        session = BrowserSession(browser_profile=profile)
        model = ScriptedModel(session, script(address))
        agent = Agent(
            "Try every control.", llm=model, browser_session=session, use_vision=False, use_judge=False
        )
        history = (await agent.run(max_steps=100)).model_dump()
        # Debian starts the browser from a shell script, and `kill` would end only that script.
        # browser-use then logs a lost connection, which does no harm.
        await session.cdp_client.send.Browser.close()
        await session.kill()
    for step in history["history"]:
        # Keep the files small, and free of this machine's folders.
        step["state"]["screenshot_path"] = None
        if message := step["state_message"]:
            step["state_message"] = re.sub(r"(?s)(<agent_history>).*(</agent_history>)", r"\1\2", message)
    path.write_text(json.dumps(history, indent=1).replace(scratch, "/home/tester"), encoding="utf-8")


if __name__ == "__main__":
    with serving() as site:
        asyncio.run(record(site, meet_faults, Path(sys.argv[1], "browser-use-faults.json")))
        asyncio.run(record(site, visit, Path(sys.argv[1], "browser-use.json")))
