import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from magi_lint.base.errors import UsageError
from magi_lint.commands.init.agents import AGENTS

CLAUDE = AGENTS["claude"]
OUR_HOOK = {"type": "command", "command": "magi-lint agent-hook"}
RELEASED = {
    "hooks": {
        "PostToolUse": [{"matcher": "Write|Edit|MultiEdit", "hooks": [OUR_HOOK]}],
        "Stop": [{"hooks": [OUR_HOOK]}],
    }
}


def only_inserts(before, after):
    rest = iter(after)
    return all(byte in rest for byte in before)


@pytest.mark.parametrize("name", AGENTS)
def test_a_new_file_is_laid_out_as_usual_and_is_complete(name):
    agent = AGENTS[name]
    written = agent.with_hooks(b"")
    assert written.decode() == json.dumps(json.loads(written), indent=2) + "\n"
    assert list(json.loads(written)["hooks"]) == list(agent.events)
    assert agent.with_hooks(written) == written
    assert (agent.is_registered(written), agent.is_registered(b"{}")) == (True, False)


def test_cursors_file_is_flat_and_states_its_version():
    settings = json.loads(AGENTS["cursor"].with_hooks(b""))
    assert (settings["version"], settings["hooks"]["stop"]) == (1, [{"command": "magi-lint agent-hook"}])


def test_what_the_released_init_wrote_gains_what_it_lacks():
    before = json.dumps(RELEASED, indent=2).encode()
    after = CLAUDE.with_hooks(before)
    hooks = json.loads(after)["hooks"]
    assert [group["matcher"] for group in hooks["PostToolUse"]] == ["Write|Edit|MultiEdit", "Read|NotebookEdit"]
    assert hooks["Stop"] == hooks["SubagentStop"] == hooks["SessionStart"] == [{"hooks": [OUR_HOOK]}]
    assert only_inserts(before, after)


def test_the_users_own_way_of_starting_it_is_kept():
    before = json.dumps(RELEASED).replace("magi-lint agent", "uv run magi-lint agent").encode()
    assert CLAUDE.with_hooks(before).count(b'"uv run magi-lint agent-hook"') == 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_layout_and_encoding_are_kept(encoding):
    text = '{\r\n\t"env": {"名前":  "\\u00e9", "n": 1.50},\r\n\t"hooks": {\r\n\t\t"Stop": [ ]\r\n\t}\r\n}'
    after = CLAUDE.with_hooks(text.encode(encoding)).decode(encoding)
    assert after.startswith(text[: text.index("[") + 1] + '\r\n\t\t\t{\r\n\t\t\t\t"hooks"')
    assert "\n" not in after.replace("\r\n", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n// mine\n"a": 1}', ":2: it is not JSON"),
        ('{"hooks": {}, "hooks": {}}', "given twice"),
        ('{"hooks": {"Stop": {}}}', "not an object of lists"),
        ('{"hooks": null}', "not an object of lists"),
        ("[]", "not an object of lists"),
    ],
)
def test_a_file_that_cannot_be_added_to_is_refused_with_what_to_add(text, cause):
    with pytest.raises(UsageError, match=cause) as refusal:
        CLAUDE.with_hooks(text.encode())
    assert json.loads(str(refusal.value).partition("by hand:")[2]) == json.loads(CLAUDE.with_hooks(b""))


_TEXT = st.text('ab"\\{}[],: \n', max_size=5)
_VALUES = st.recursive(
    st.none() | st.integers() | _TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_TEXT | st.just("hooks"), inner, max_size=2),
    max_leaves=5,
)


@given(
    others=st.dictionaries(_TEXT, _VALUES, max_size=2),
    hooks=st.dictionaries(st.sampled_from(["Stop", "stop", "PreToolUse"]), st.lists(_VALUES, max_size=2)),
    indent=st.sampled_from([None, 0, 4, "\t"]),
    name=st.sampled_from(list(AGENTS)),
)
def test_nothing_that_was_there_is_lost(others, hooks, indent, name):
    before = json.dumps({"hooks": hooks} | others, indent=indent).encode()
    after = AGENTS[name].with_hooks(before)
    settings = json.loads(after)
    assert only_inserts(before, after)
    assert others.items() <= settings.items()
    assert all(settings["hooks"][event][: len(entries)] == entries for event, entries in hooks.items())
    assert AGENTS[name].with_hooks(after) == after
