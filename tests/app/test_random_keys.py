"""Random keys on every screen, over awkward text in every column, never crash the app."""

import os
import random

import pytest

from reviewer.tui.keys import Action
from tests.app.driver import running
from tests.support import commit_all, reviewer, write_study

AWKWARD = [
    "[/saved]",
    "[bold red]x",
    "a[data-testid=chip]\\",
    "\x1b[31m\x1b]title\x07",
    "日本語の幅広い文字",
    "👩‍👩‍👧 🇳🇿 é́",
    'it\'s "quoted" | {0} %s $x',
    "two\nlines\ttab",
    "\u202ereversed",
    "x" * 600,
]
MOVES = [
    "j",
    "k",
    "h",
    "l",
    "g",
    "G",
    "pagedown",
    "pageup",
    "tab",
    "shift+tab",
    "backspace",
    "ctrl+s",
    "ctrl+p",
]
KEY_POOL = [
    *(action.key for action in Action if action is not Action.QUIT),
    *MOVES,
    *"123456",
    *["enter", "escape"] * 8,
    *["j"] * 4,
    *"'\"\\=-日",
]
# REVIEWER_SEEDS=50 makes a longer hunt of it.
SEEDS = range(int(os.environ.get("REVIEWER_SEEDS", "4")))


def awkward_study(folder, rng):
    def text():
        return rng.choice(AWKWARD)

    def pair():
        return [f"{word}{number}" for number, word in enumerate(rng.sample(AWKWARD[:-1], 2))]

    defects, populations, pages, elements, types, sessions = (pair() for _ in range(6))
    runs = [
        {
            "run_id": f"{text()[:40]}{n}{m}",
            "defect_id": defect,
            "population": population,
            "pairing": "[/p]",
            text()[:9]: text(),
        }
        for n, defect in enumerate(["", *defects, "*"])
        for m, population in enumerate(populations)
    ]

    def place():
        return {"page": rng.choice(pages), "element": rng.choice([*elements, ""])}

    def per_run(ids, row):
        return [{"run_id": run["run_id"], **row(id)} for run in runs for id in ids]

    write_study(
        folder,
        'title = "[/t] \\u001b[2J 日本"\n[criterion]\nmin_sessions = 1\n',
        defects=[
            {"defect_id": id, **place(), "dose": text(), "description": text(), "[/x]": text()}
            for id in defects
        ],
        runs=runs,
        findings=per_run(
            sessions,
            lambda id: {
                "finding_id": id,
                "type": rng.choice(types),
                **place(),
                "summary": text(),
                "[b]": text(),
            },
        ),
        sessions=per_run(
            sessions, lambda id: {"session_id": id, "persona": text(), "archetype": text(), "outcome": text()}
        ),
        evidence=per_run(sessions[:1], lambda id: {"finding_id": id, "session_id": id, **place()}),
        events=per_run(
            range(6),
            lambda seq: {
                "session_id": sessions[seq % 2],
                "seq": seq,
                "time": text(),
                "action": rng.choice(["click", text()]),
                **place(),
                "state": text(),
            },
        ),
    )
    (folder / "results.json").write_text('{"[/e] \\u001b": {"ci95": [1, 2], "p_value": 0.5}}')
    reviewer("decision", "--question", text(), "--answer", text(), "--author", text(), "-C", folder)
    return commit_all(folder)


# The second seed of every four is blind.
@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
async def test_random_keys(tmp_path, seed, monkeypatch, opened_addresses):
    # Random keys can type any path into the export form.
    monkeypatch.setattr("reviewer.publish.export_file.write_export", lambda *arguments: None)
    # They can also type any command, and start or open a study in any folder.
    monkeypatch.setattr("reviewer.tui.tasks.TaskLine.start", lambda *arguments: None)
    monkeypatch.setattr("reviewer.tui.dialogs.task_forms.create_study", lambda folder: None)
    monkeypatch.chdir(tmp_path)
    rng = random.Random(seed)
    study = awkward_study(tmp_path / "study", rng)
    size = [(80, 24), (200, 60), (40, 12)][seed % 3]
    async with running(study, size=size, blind=seed % 4 == 1) as app:
        for tab in "123456":
            app.send("escape", "escape", "escape", tab)
            for _ in range(12):
                app.send(*rng.choices(KEY_POOL, k=rng.randint(1, 5)))
                await app.settle()
                assert app.app.is_running
                assert "\x1b" not in app.text
    assert reviewer("rulings", "-C", study).stderr == ""
