"""Two reviewers in two clones."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pytest

from reviewer.freeze.amending import amend
from reviewer.freeze.freezing import freeze
from reviewer.freeze.manifest import read_manifest
from reviewer.freeze.verifying import verify
from tests.record.support import FIRST, HIT, SECOND, Desk, one_run
from tests.support import commit_all, git


def clone(origin, *options):
    git(origin.parent, "clone", "--quiet", *options, origin, "clone")
    return origin.parent / "clone"


def pull(into, source):
    for folder in (into, source):
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--allow-empty", "-m", "Rule")
    git(into, "pull", "--quiet", "--no-rebase", "--no-edit", source, "main")


@pytest.mark.parametrize("second_author", [FIRST, SECOND])
@pytest.mark.slow
def test_offline_calls_merge_into_a_dispute_that_one_ruling_settles(worked, second_author):
    Desk(worked).rule(HIT, "unsure")
    other = clone(commit_all(worked), "-c", "core.autocrlf=true")
    Desk(worked).rule(HIT, "upheld", "Seen\nin two sessions")
    Desk(other, second_author).rule(HIT, "overturned")
    pull(other, worked)
    desk = Desk(other, second_author)
    assert (desk.call(HIT), desk.as_ruled(HIT)) == ("disputed", "hit")
    assert "Seen\nin two sessions" in [ruling.why for ruling in desk.record.rulings]
    assert len(desk.rule(HIT, "overturned", settle=True).supersedes) == 2
    open_all_along = Desk(worked)
    pull(worked, other)
    assert open_all_along.record.refresh()
    assert (open_all_along.call(HIT), open_all_along.as_ruled(HIT)) == ("overturned", "miss")


def test_the_same_call_at_the_same_moment_in_two_clones_gets_two_ids(worked):
    other = clone(commit_all(worked))
    for folder in (worked, other):
        Desk(folder, now=datetime(2026, 1, 1, tzinfo=UTC)).rule(HIT, "upheld")
    pull(worked, other)
    desk = Desk(worked)
    assert (len(desk.record.rulings), desk.record.unreadable, desk.call(HIT)) == (2, [], "upheld")


# Each finding's summary names it, whatever its id. Those on one element are twins.
ELEMENTS = {"apple": "#a", "apricot": "#a", "avocado": "#a", "banana": "#b", "cherry": "#c", "date": "#d"}


@dataclass
class Model:
    """What a clone should show, worked out by the findings' names and never by their ids."""

    ids: dict = field(default_factory=dict)
    # For each call: its author, what it says, and for each finding all the calls that it came after.
    calls: dict = field(default_factory=dict)
    withdrawals: dict = field(default_factory=dict)

    def is_withdrawn(self, id):
        return any(target == id and not self.is_withdrawn(own) for own, target in self.withdrawals.items())

    def current(self, name):
        live = [id for id, (_, _, names) in self.calls.items() if name in names and not self.is_withdrawn(id)]
        return [id for id in live if not any(id in self.calls[later][2][name] for later in live)]

    def add_call(self, id, author, call, names, settle):
        replaced = {name: set() for name in names}
        for name in names:
            for earlier in self.current(name):
                if settle or self.calls[earlier][0] == author:
                    replaced[name] |= {earlier, *self.calls[earlier][2][name]}
        self.calls[id] = (author, call, replaced)

    def expected(self):
        said = {id: {self.calls[call][1] for call in self.current(name)} for name, id in self.ids.items()}
        return {id: calls.pop() if len(calls) == 1 else "disputed" for id, calls in said.items() if calls}


def renumber(folder, model, chance):
    # With fewer than two left, a twin would pass for the only finding with its values, reworded.
    gone = chance.choice([None, *ELEMENTS])
    names = chance.sample([name for name in ELEMENTS if name != gone], len(ELEMENTS) - bool(gone))
    model.ids = dict(zip(names, map(str, chance.sample(range(7), len(names))), strict=True))
    one_run(folder, *((id, ELEMENTS[name], name) for name, id in model.ids.items()))


def act(desk, model, chance):
    standing = [id for id in (*model.calls, *model.withdrawals) if not model.is_withdrawn(id)]
    if standing and chance.random() < 0.35:
        target = chance.choice(standing[-6:])
        model.withdrawals[desk.writer.withdraw(target).id] = target
        return
    names = chance.sample(sorted(model.ids), chance.randint(1, 3))
    call, settle = chance.choice(["confirmed", "false_alarm", "unsure"]), chance.random() < 0.15
    ruling = desk.rule(" ".join(f"finding:r/{model.ids[name]}" for name in names), call, settle=settle)
    model.add_call(ruling.id, desk.writer.author, call, names, settle)


def check(desk, model):
    assert desk.record.standing.by_id.keys() == {*model.calls, *model.withdrawals}
    assert desk.finding_calls() == model.expected()
    for id, (_, _, names) in model.calls.items():
        claims = desk.record.standing.claims_of(desk.record.find(id))
        assert [claim.target and claim.target.id for claim in claims] == [
            model.ids.get(name) for name in names
        ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_random_work_never_loses_a_ruling_or_shows_it_on_another_finding(tmp_path, seed):
    chance, origin, models = random.Random(seed), tmp_path / "origin", [Model(), Model()]
    renumber(origin, models[0], chance)
    freeze(Desk(commit_all(origin)).workspace)
    folders, authors = [origin, clone(commit_all(origin))], [FIRST, chance.choice([FIRST, SECOND])]
    models[1].ids = models[0].ids
    # Only the origin renumbers and amends, as two of either would be a conflict in git.
    for turn, event in enumerate(chance.sample(["renumber", "pull", "push", "amend"] * 3, 12)):
        if event == "renumber":
            renumber(origin, models[0], chance)
        elif event == "amend":
            desk = Desk(origin)
            act(desk, models[0], chance)
            amend(desk.workspace, f"Turn {turn}")
            assert read_manifest(origin).held_rulings == {*models[0].calls, *models[0].withdrawals}
        else:
            into, source = (0, 1) if event == "pull" else (1, 0)
            pull(folders[into], folders[source])
            models[into].calls |= models[source].calls
            models[into].withdrawals |= models[source].withdrawals
            models[into].ids = models[0].ids
        for folder, author, model in zip(folders, authors, models, strict=True):
            desk = Desk(folder, author)
            check(desk, model)
            for _ in range(3):
                act(desk, model, chance)
            check(desk, model)
    assert [verify(folder).problems for folder in folders] == [[], []]
