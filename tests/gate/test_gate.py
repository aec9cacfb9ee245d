"""Rules, repeats, approvals and cut-off calls, with a real Strands agent on a scripted model."""

import asyncio
import os
import re
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from strands import Agent, tool
from strands.interventions import Deny, InterventionHandler
from strands.session import SnapshotSessionManager
from strands.storage import LocalFileStorage
from strands.tools.tools import PythonAgentTool

from adjudica import Desk, InputError, Ledger, Outcome, set_role
from adjudica.gate import Guard, ToolGate, allow, ask, refuse
from tests.support.commands import adjudica, json_lines
from tests.support.refunds import agent_with, paid, refund, refund_tool, up_to_100
from tests.support.scripted import ScriptedModel, play
from tests.support.web import press, signed_in, text_of

ROOT = Path(__file__).parents[2]


@pytest.fixture
def desk(db):
    desk = Desk(db)
    set_role(desk.ledger, "rita", "reviewer")
    yield desk
    desk.ledger.close()


def approve(desk):
    (waiting,) = desk.review.approvals()
    assert not desk.review.approve([waiting.id], reviewer="rita")[0].fault


def first_words(replies):
    return [reply.partition(":")[0] for reply in replies]


def fail():
    raise TimeoutError


@contextmanager
def process(db, amount, mode="finish"):
    command = [sys.executable, "-m", "tests.support.refunds", db, str(amount), mode]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, **pipes) as child:
        try:
            yield child
        finally:
            child.kill()


def release(*children):
    assert [child.stdout.readline() for child in children] == ["ready\n"] * len(children)
    for child in children:
        child.stdin.write("\n")
    return [child.stdout.readline().strip() for child in children]


def test_a_repeat_gets_the_first_result_however_it_is_spelt(desk):
    agent = agent_with(desk)
    respelt = "refund", {"currency": "EUR", "amount": "50", "order": "A17", "unknown": 1}
    assert play(agent, refund(50), refund(50.0), respelt) == ["refund 1"] * 3
    assert agent.tool.refund(order="A17", amount=50)["content"] == [{"text": "refund 1"}]
    assert play(agent_with(desk), refund(50), refund(51)) == ["refund 1", "refund 2"]
    assert play(agent_with(desk, conversation="ticket-82"), refund(50)) == ["refund 3"]


def test_a_tool_with_only_a_schema_is_compared_by_its_defaults(desk):
    ran = []

    def run(use, **state):
        ran.append(use["input"])
        return {"toolUseId": use["toolUseId"], "status": "success", "content": [{"text": "ok"}]}

    schema = {"type": "object", "properties": {"amount": {"type": "number"}, "fee": {"type": "number", "default": 0}}}
    pay = PythonAgentTool("pay", {"name": "pay", "description": "Pay.", "inputSchema": {"json": schema}}, run)
    gate = ToolGate(desk, {"pay": lambda call: allow()}, conversation="c")
    agent = Agent(ScriptedModel(), tools=[pay], interventions=[gate], callback_handler=None)
    play(agent, ("pay", {"amount": 1}), ("pay", {"fee": 0.0, "amount": 1.0}), ("pay", {"amount": True}))
    assert ran == [{"amount": 1, "fee": 0}, {"amount": True, "fee": 0}]


def test_a_waiting_call_survives_a_kill_and_runs_once_after_approval(db, desk):
    with process(db, 400) as child:
        assert first_words(release(child)) == ["Waiting"]
    agent = agent_with(desk)
    assert first_words(play(agent, refund(400), refund(400))) == ["Waiting"] * 2
    approve(desk)
    desk.commit_stored()
    assert paid() == []
    with process(db, 400) as one, process(db, 400) as other:
        assert set(first_words(release(one, other))) <= {"refund 1", "Unknown"}
    assert play(agent, refund(400)) == ["refund 1"]
    assert paid() == ["A17 400"]


def test_a_call_that_is_killed_midway_waits_for_a_person(db, desk):
    with process(db, 50, "hang") as child:
        assert release(child) == ["paying"]
    agent = agent_with(desk)
    assert first_words(play(agent, refund(50))) == ["Unknown"]
    (operation,) = json_lines("reconcile", "--db", db)
    assert json_lines("reconcile", "--db", db, "--happened", operation["key"], "--as", "rita") == []
    assert "carried out earlier" in play(agent, refund(50))[0]
    assert paid() == ["A17 50"]


@pytest.mark.parametrize("keyed", [False, True])
def test_racing_gates_run_a_new_call_once(desk, keyed):
    guard = Guard(up_to_100, key=(lambda input: input["order"]) if keyed else None)
    agents = [agent_with(desk, guard, conversation=f"c{n if keyed else 0}") for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        for order in "ABC":
            list(pool.map(lambda agent, order=order: play(agent, refund(5, order)), agents))
    assert paid() == ["A 5", "B 5", "C 5"]


def test_a_call_that_raised_runs_again_only_once_a_person_says_that_it_did_not_happen(desk):
    assert first_words(play(agent_with(desk, then=fail), refund(50), refund(50))) == ["Unknown"] * 2
    assert len(paid()) == 1
    with pytest.raises(InputError, match="no definite outcome"):
        desk.erase("ticket-81")
    desk.resolve(desk.unsettled()[0].key, happened=False, reviewer="rita")
    assert play(agent_with(desk), refund(50), refund(50)) == ["refund 2"] * 2


def test_a_cancelled_call_is_unknown(desk):
    async def cancel_midway():
        started = asyncio.Event()

        @tool
        async def hang() -> str:
            """Never return."""
            started.set()
            await asyncio.Event().wait()

        gate = ToolGate(desk, {"hang": lambda call: allow()}, conversation="c")
        agent = Agent(ScriptedModel([("hang", {})]), tools=[hang], interventions=[gate], callback_handler=None)
        task = asyncio.create_task(agent.invoke_async("Go."))
        await started.wait()
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        return await gate.resume_async(agent)

    assert first_words(call.result for call in asyncio.run(cancel_midway())) == ["Unknown"]


@pytest.mark.parametrize(
    ("found", "timeout", "reply"),
    [
        (Outcome("done", "found it"), 300, "found it"),
        (Outcome("refused"), 300, "Unknown"),
        (Outcome("refused"), 0, "refund 2"),
        (None, 0, "Unknown"),
        (False, 0, "Unknown"),
    ],
)
def test_a_look_up_settles_only_what_it_is_sure_of(desk, found, timeout, reply):
    play(agent_with(desk, then=fail), refund(50))
    agent = agent_with(desk, Guard(up_to_100, look_up=lambda input: found, timeout=timeout))
    assert first_words(play(agent, refund(50), refund(50))) == [reply] * 2


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (lambda call: refuse("too old"), "too old"),
        (lambda call: call.input["x"], "KeyError"),
        (lambda call: True, "bool"),
    ],
)
def test_a_refusal_reaches_the_model_and_may_be_tried_again(desk, rule, reason):
    (reply,) = play(agent_with(desk, rule), refund(50))
    assert reply.startswith("Refused") and reason in reply
    assert paid() == []
    assert play(agent_with(desk), refund(50)) == ["refund 1"]


@pytest.mark.parametrize("amount", ["much", "NaN", None])
def test_a_bad_input_is_refused_before_anything_is_stored(desk, amount):
    assert "input is not valid" in play(agent_with(desk), refund(amount))[0]
    assert (paid(), list(desk.replay())) == ([], [])


def test_an_approved_call_does_not_run_if_the_rule_now_refuses(desk):
    play(agent_with(desk), refund(400))
    approve(desk)
    assert play(agent_with(desk, lambda call: refuse("closed")), refund(400)) == ["Refused: closed"]
    assert first_words(play(agent_with(desk), refund(400))) == ["Waiting"]
    assert paid() == []


def test_an_expired_approval_goes_back_to_the_queue(db, desk):
    play(agent_with(desk), refund(400))
    approve(desk)
    later = Ledger(db, clock=lambda: datetime.now(UTC) + timedelta(days=2))
    assert first_words(play(agent_with(later), refund(400))) == ["Waiting"]
    later.close()


def test_a_rejection_stands_whatever_the_rule_says_and_outlives_erasure(desk):
    play(agent_with(desk), refund(400))
    desk.review.reject([desk.review.approvals()[0].id], reviewer="rita")
    lenient = agent_with(desk, lambda call: allow())
    assert "rejected" in play(lenient, refund(400))[0]
    assert {each.result for each in desk.replay(every=True)} == {"same"}
    desk.erase("ticket-81")
    assert "rejected" in play(lenient, refund(400))[0]


def test_resume_runs_the_approved_input_on_the_stored_conversation(desk):
    def rule(call):
        call.input["amount"] = 9999
        return ask("look") if "broken" in call.turns[0].text else refuse("no cause")

    play(agent_with(desk, rule), refund(400), saying="It came broken.")
    gate = ToolGate(desk, {"refund": rule}, conversation="ticket-81")
    assert gate.resume([refund_tool()]) == []
    approve(desk)
    assert [(call.result, call.ok) for call in gate.resume([refund_tool()])] == [("refund 1", True)]
    assert gate.resume([refund_tool()]) == []
    assert paid() == ["A17 400"]


def test_a_key_spans_conversations(desk):
    guard = Guard(up_to_100, key=lambda input: input["order"])
    one, other = (agent_with(desk, guard, conversation=name) for name in ("one", "other"))
    assert play(one, refund(50)) == play(other, refund(50)) == ["refund 1"]
    assert first_words(play(other, refund(60)) + play(one, refund(60))) == ["Waiting"] * 2
    assert "another input" in desk.review.approvals()[0].entry.policy
    approve(desk)
    assert play(one, refund(60)) == play(other, refund(60)) == ["refund 2"]


def test_a_new_key_does_not_make_an_earlier_call_new(desk):
    play(agent_with(desk), refund(50))
    assert play(agent_with(desk, Guard(up_to_100, key=lambda input: input["order"])), refund(50)) == ["refund 1"]


def test_any_text_can_be_an_input_or_a_reason(desk):
    odd = "\x00'%\N{SNOWMAN}" + "x" * 2000
    agent = agent_with(desk, lambda call: ask(call.input["order"]), conversation="50%_a/b")
    play(agent, refund(5, odd), saying=odd)
    approve(desk)
    assert play(agent, refund(5, odd)) == ["refund 1"]
    assert desk.erase("50%_a/b") == 1


def test_a_rule_sees_earlier_results_and_the_calls_made_beside_it(desk):
    @tool
    def order() -> dict:
        """Look the order up."""
        return {"total": 100}

    def within_the_total(call):
        total = next(each.data["total"] for each in call.earlier if each.tool == "order")
        spent = sum(each.input["amount"] for each in call.earlier if each.tool == "refund" and each.ok)
        return allow() if spent + call.input["amount"] <= total else refuse("over the total")

    agent = agent_with(desk, within_the_total, tools=[order])
    play(agent, ("order", {}))
    assert list(desk.replay()) == []
    assert play(agent, refund(60), refund(61)) == ["refund 1", "Refused: over the total"]
    assert play(agent, refund(40)) == ["refund 2"]


def test_a_guarded_tool_may_call_another(desk):
    @tool
    def close(agent: Agent) -> str:
        """Refund, and close the ticket."""
        return agent.tool.refund(order="A17", amount=5, record_direct_tool_call=False)["content"][0]["text"]

    gate = ToolGate(desk, {"close": lambda call: allow(), "refund": up_to_100}, conversation="c")
    agent = Agent(ScriptedModel(), tools=[close, refund_tool()], interventions=[gate], callback_handler=None)
    assert play(agent, ("close", {})) == ["refund 1"]


def test_a_call_that_a_later_intervention_denies_was_never_started(desk):
    class Closed(InterventionHandler):
        name = "closed"

        def before_tool_call(self, event):
            return Deny("closed")

    play(agent_with(desk, after=[Closed()]), refund(50))
    assert play(agent_with(desk), refund(50)) == ["refund 1"]


def test_a_misspelt_name_stops_the_agent(desk):
    gate = ToolGate(desk, {"refnud": up_to_100}, conversation="c")
    agent = Agent(ScriptedModel([refund(50)]), tools=[refund_tool()], interventions=[gate])
    for use in (lambda: agent("Go."), lambda: agent.tool.refund(order="A17", amount=50)):
        with pytest.raises(InputError, match="refnud"):
            use()
    assert paid() == []


def test_the_desk_shows_the_call_without_its_rules(db, desk):
    agent = agent_with(desk)
    play(agent, refund(400, "<b>A17"))
    (line,) = json_lines("review", "--db", db)
    client = signed_in(desk)
    case = client.get(f"/cases/{desk.review.approvals()[0].entry.case_id}")
    commands = (("review", "show", line["id"]), ("explain", "ticket-81"))
    shown = [" ".join(adjudica(*words, "--db", db).stdout.split()) for words in commands]
    for text in (*shown, text_of(client.get("/review/approvals")), text_of(case)):
        assert all(words in text for words in ("refund", "<b>A17", "400", "it is over 100")), text
    assert "<b>A17" not in case.text
    press(client, case, "Approve")
    assert play(agent, refund(400, "<b>A17")) == ["refund 1"]
    assert [each["result"] for each in json_lines("replay", "--db", db)] == ["same"]


def test_erasure_leaves_no_text_and_nothing_runs_again(tmp_path):
    desk = Desk(f"sqlite:///{tmp_path / 'ledger.db'}")
    agent = agent_with(desk, lambda call: allow() if call.input["amount"] < 100 else ask("Zelda is new"))
    play(agent, refund(50, "Zelda-1"), refund(400, "Zelda-2"), saying="I am Zelda.")
    play(agent_with(desk, conversation="ticket-81/b"), refund(400))
    assert desk.erase("ticket-81") == 2
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("ledger.db*"))
    assert b"Zelda" not in stored and b"refund 1" not in stored
    assert len(desk.review.approvals()) == 1
    again = play(agent, refund(50, "Zelda-1"), refund(400, "Zelda-2"))
    assert "carried out earlier" in again[0] and again[1].startswith("Waiting")
    assert paid() == ["Zelda-1 50"]


def test_the_example_runs_without_a_model_and_with_one(capsys):
    example = runpy.run_path(str(ROOT / "examples/refund_agent.py"))
    example["demonstrate"]()
    shown = capsys.readouterr().out
    assert shown.count("The shop pays") == 2 and "Refused" in shown and "Waiting" in shown
    agent, _ = example["support_agent"](Desk(), "ticket-82", ScriptedModel())
    assert play(agent, refund(5, "Z9")) == ["Refused: look the order up first"]


def test_a_repeat_after_another_call_says_that_nothing_ran(desk):
    agent = agent_with(desk, up_to_100)
    last = [agent.tool.refund(order="A17", amount=amount) for amount in (10, 20, 10)][-1]
    assert "did not run again" in last["content"][-1]["text"] and len(paid()) == 2


def declined_once(desk, rule=up_to_100):
    replies = iter([("error", "declined"), ("success", "paid")])

    @tool
    def refund(order: str, amount: float) -> dict:
        """Refund an order."""
        status, text = next(replies)
        return {"status": status, "content": [{"text": text}]}

    gate = ToolGate(desk, {"refund": rule}, conversation="c")
    return Agent(ScriptedModel(), tools=[refund], interventions=[gate], callback_handler=None)


def keys_sent(desk):
    return re.findall(r"The agent made .* \[key (\S+)\]", desk.explain("c"))


def test_a_person_releases_a_call_that_returned_an_error_and_it_needs_a_new_approval(db, desk):
    agent = declined_once(desk)
    play(agent, refund(400))
    approve(desk)
    assert play(agent, refund(400), refund(400)) == ["declined"] * 2
    adjudica("reconcile", "--db", db, "--did-not-happen", *keys_sent(desk), "--as", "rita")
    assert first_words(play(agent, refund(400))) == ["Waiting"]
    approve(desk)
    assert play(agent, refund(400), refund(400)) == ["paid"] * 2
    for key in keys_sent(desk):  # Neither a second release, nor that of a success.
        with pytest.raises(InputError, match="no unsettled operation"):
            desk.resolve(key, happened=False, reviewer="rita")
    assert len(set(keys_sent(desk))) == 2
    assert {each.result for each in desk.replay(every=True)} == {"same"}


@pytest.mark.parametrize(
    ("found", "timeout", "reply"),
    [("refused", 0, "paid"), ("refused", 300, "declined"), ("done", 0, "declined"), ("unknown", 0, "declined")],
)
def test_a_look_up_releases_an_error_only_if_nothing_happened(desk, found, timeout, reply):
    agent = declined_once(desk, Guard(up_to_100, look_up=lambda input: Outcome(found), timeout=timeout))
    assert [play(agent, refund(50))[0] for _ in range(3)] == ["declined", reply, reply]


def test_a_released_call_goes_before_its_rule_again(desk):
    play(declined_once(desk), refund(50))
    desk.resolve(*keys_sent(desk), happened=False, reviewer="rita")
    assert play(declined_once(desk, lambda call: refuse("closed")), refund(50)) == ["Refused: closed"]


def test_an_erased_call_is_not_released(desk):
    play(declined_once(desk), refund(50))
    (key,) = keys_sent(desk)
    desk.erase("c")
    with pytest.raises(InputError, match="no unsettled operation"):
        desk.resolve(key, happened=False, reviewer="rita")


def test_a_batch_of_calls_is_not_said_to_move_no_money(db, desk):
    play(agent_with(desk), refund(400), refund(500))
    assert "(2 tool calls)" in adjudica("review", "--db", db).stderr
    assert "(2 tool calls)" in text_of(signed_in(desk).get("/review/approvals"))


def test_explain_gives_the_reason_for_a_refusal_until_it_is_erased(desk):
    play(agent_with(desk, lambda call: refuse("it is too old")), refund(50, "x" * 5000))
    assert 'refund: refused by its rule, because "it is too old"' in desk.explain("ticket-81")
    desk.erase("ticket-81")
    assert "too old" not in desk.explain("ticket-81")


@pytest.mark.parametrize("options", [{}, {"context_manager": False}])
def test_a_rule_sees_each_call_once_after_a_restart_whether_or_not_the_session_was_trimmed(desk, options):
    def start(rule):
        gate = ToolGate(desk, {"refund": rule}, conversation="c")
        session = SnapshotSessionManager("c", storage=LocalFileStorage("sessions"), save_latest_on="message")
        return Agent(ScriptedModel(), tools=[refund_tool()], interventions=[gate], session_manager=session, **options)

    agent = start(up_to_100)
    for amount in range(1, 13):
        play(agent, refund(amount))
    restarted = start(lambda call: refuse(str(len(call.earlier) == 12)))
    assert play(restarted, refund(50)) == ["Refused: True"]


def test_an_approval_is_asked_again_if_a_rival_that_it_did_not_name_has_run(desk):
    agent = agent_with(desk, Guard(up_to_100, key=lambda input: input["order"]))
    play(agent, refund(400), refund(401))
    first, second = sorted(desk.review.approvals(), key=lambda each: each.summary)
    desk.review.approve([first.id, second.id], reviewer="rita")

    assert first_words(play(agent, refund(401), refund(400))) == ["refund 1", "Waiting"]
    [again] = desk.review.approvals()
    assert again.entry.policy.endswith("which is done")
    approve(desk)
    assert play(agent, refund(400)) == ["refund 2"]


def test_a_retry_in_other_words_waits_for_a_person_while_the_first_call_is_unknown(desk):
    assert first_words(play(agent_with(desk, then=fail), refund(50))) == ["Unknown"]

    assert first_words(play(agent_with(desk), refund(50, currency="eur"))) == ["Waiting"]
    assert "may be a retry" in desk.review.approvals()[0].entry.policy
    assert play(agent_with(desk, conversation="ticket-82"), refund(50, order="B2")) == ["refund 2"]


def test_a_limit_on_the_conversation_holds_across_a_restart(desk):
    def up_to_100_in_all(call):
        total = call.input["amount"] + sum(past.input["amount"] for past in call.earlier if past.ok)
        return allow() if total <= 100 else refuse("over 100 in all")

    assert play(agent_with(desk, up_to_100_in_all), refund(80)) == ["refund 1"]
    assert play(agent_with(desk, up_to_100_in_all), refund(80, order="B2")) == ["Refused: over 100 in all"]


def test_a_call_that_differs_only_in_its_reason_waits_for_a_person(desk):
    @tool
    def credit(name: str, amount: float, reason: str = "") -> str:
        """Credit a customer."""
        return "credited"

    def call(name, amount, **remark):
        gate = ToolGate(desk, {"credit": up_to_100}, conversation="c")
        agent = Agent(ScriptedModel(), tools=[credit], interventions=[gate], callback_handler=None)
        return first_words(play(agent, ("credit", {"name": name, "amount": amount, **remark})))[0]

    assert call("Ann Lee", 50, reason="broken") == "credited"
    assert [call("Ann Lee", "50", reason="it was broken"), call("Ann Lee", 50)] == ["Waiting"] * 2
    assert [call("Bob Lee", 50, reason="late"), call("Ann Lee", 20, reason="late")] == ["credited"] * 2
