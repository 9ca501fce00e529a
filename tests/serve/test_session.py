"""The protocol, with no transport."""

import json
from pathlib import Path

import pytest

import hoyle
from hoyle import limits
from hoyle.serve.session import OWN, members
from tests.serve.helpers import Client, request

CAMP = hoyle.load(Path(__file__).parent.parent / "api/camp.hoyle")


@pytest.fixture
def call():
    return Client(CAMP)


def client_of(text):
    return Client(hoyle.load_texts({"a.hoyle": text}))


def test_calls_leave_the_world_that_python_would(call):
    call("world", seed=5)
    camp = call("spawn", type="clearing", values={"paths": [{"row": 1}], "odds": {"rain": 0.1}})
    fire = call("spawn", type="campfire", into=camp, fuel=80)
    call("apply", status="smoky", to=camp["object"], duration="2h", values={"thickness": 2})
    call("remember", thing=fire, memory="stokings", values={"hard": True})
    call("thing.add", thing=fire, name="fuel", amount=0.1)
    call("do", thing=fire, name="stoke")
    assert call("emit", event="spark", values={"fire": fire})["fire"] == fire
    assert call("call", name="scaled", arguments=[3], values={"by": 4}) == 12

    world = CAMP.world(seed=5)
    there = world.spawn("clearing", paths=[{"row": 1}], odds={"rain": 0.1})
    twin = world.spawn("campfire", into=there, fuel=80)
    world.apply("smoky", there, duration="2h", thickness=2)
    world.remember(twin, "stokings", hard=True)
    twin.add("fuel", 0.1)
    world.do(twin, "stoke")
    world.emit("spark", fire=twin)
    assert call("save") == world.save()
    assert call("thing.call", thing=fire, name="hours_left") == twin.call("hours_left")
    assert call("why", thing=camp, name="temperature")["text"] == str(world.why(there, "temperature"))
    options = call("interactions", thing=fire)
    assert [(o["name"], o["reason"]) for o in options] == [
        (o.name, o.reason) for o in world.interactions(twin)
    ]


def test_every_attribute_of_the_api_has_a_form_in_json(call):
    held = {"thing": call("spawn", type="clearing"), "feed": call("watch", props=["fuel"])}
    read = {}
    for method, member in members().items():
        prefix = method.partition(".")[0]
        if not callable(member) and prefix in ("world", "rules", *held):
            read[method] = call(method, **({prefix: held[prefix]} if prefix in held else {}))
    assert (read["world.now"], read["world.changes"], read["thing.type"]) == (0, [], "clearing")
    assert read["rules.consts"] == {"splash": 250}


def test_a_frame_tells_each_thing_once():
    call = client_of(
        "type orc { prop x = 0; prop y = 0; prop hp = 9\n when x != y { hp = 0 }\n"
        " every 1s { signal growl; hp -= 1 / x } }"
    )
    call("watch", props=["hp"])
    call("watch", props=["hp", "x"])
    growls, orc = call("on", name="growl"), call("spawn", type="orc")
    first = call("frame", advance=2)
    assert sorted(first["changes"]) == [[1, "hp", 9], [1, "x", 0]]
    assert [(h["time"], h["subject"]) for h in first["happenings"]] == [(1, orc), (2, orc)]
    assert [(e["file"], e["line"]) for e in first["errors"]] == [("a.hoyle", 3)] * 2
    assert call("frame") == {"now": 2, "changes": [], "happenings": [], "errors": []}
    call("release", handle=growls)
    last = call("frame", writes=[[1, "x", 2], [1.0, "y", 2]], advance=1)
    assert (sorted(last["changes"]), last["happenings"]) == ([[1, "hp", 8.5], [1, "x", 2]], [])


def test_a_failed_frame_loses_nothing(call):
    call("watch", props=["fill"])
    call("on", name="spawn")
    call("spawn", type="flask")
    assert "did you mean `fill`" in str(call.failure("frame", writes=[[1, "fil", 2]], advance=900))
    frame = call("frame")
    assert (frame["now"], frame["changes"], len(frame["happenings"])) == (0, [[1, "fill", 500]], 1)


def test_a_batch_settles_at_its_end():
    call = client_of("type orc { prop x = 0; prop y = 0; prop hp = 9\n when x != y { hp = 0 } }")
    call("spawn", type="orc")
    sets = [request("set", thing=1, name=name, value=1) for name in "xy"]
    [replies] = call.send([request("batch"), *sets, request("end_batch"), request("get", thing=1, name="hp")])
    assert [each["result"] for each in replies] == [None] * 4 + [9]


def test_a_callback_is_a_notification_before_the_reply(call):
    call("on", name="spawn", callback="born")
    told, reply = call.send(request("spawn", type="flask"))
    assert "id" not in told and told["params"]["callback"] == "born"
    assert told["params"]["arguments"][0]["subject"] == reply["result"]
    assert call("frame")["happenings"] == []


def test_worlds_are_replaced_kept_forked_and_released(call):
    call("spawn", type="flask")
    feed, saved, ahead = call("watch", props=["fill"]), call("save"), call("fork")
    call("set", world=ahead, thing=1, name="fill", value=1)
    assert [call("get", world=each, thing=1, name="fill") for each in (0, ahead)] == [500, 1]
    assert call("world") == {"world": 0} and call("objects") == []
    assert "released" in str(call.failure("feed.changes", feed=feed))
    further = call("restore", text=saved, keep=True)
    assert (call("objects"), call("save", world=further)) == ([], saved)
    assert call.failure("restore", text="{}", world=further).code == 4
    assert call("save", world=further) == saved
    call("release", handle=ahead)
    assert "released" in str(call.failure("now", world=ahead))
    call("reload", rules=call("rules.with_consts", values={"splash": 1}))
    assert call("rules.consts") == {"splash": 1}


def test_maps_and_records_are_not_taken_for_objects():
    call = client_of(
        "record note(object: number)\nformula same(n: note) = n\n"
        "formula both(m: [number: text]) = m\ntype orc {}"
    )
    call("spawn", type="orc")
    for name, value in ("same", {"map": [["object", 1]]}), ("both", {"map": [[1, "a"], [2.5, "b"]]}):
        assert call("call", name=name, arguments=[value]) == value


def test_the_newest_objects_that_are_gone_can_be_read(monkeypatch):
    monkeypatch.setattr(limits, "GONE_OBJECTS", 3)
    call = Client(CAMP)
    for _ in range(30):
        call("destroy", thing=call("spawn", type="flask"))
    assert [call("thing.gone", thing=id) for id in (28, 29, 30)] == [True] * 3
    assert str(call.failure("thing.gone", thing=1)) == "no object #1 lives in this world"


def test_refusals_and_errors_in_rules_carry_their_data(call):
    refused = call.failure("call", name="share", arguments=[-1, 1])
    assert (refused.code, refused.data["reason"], refused.data["why"]["text"]) == (1, "in_debt", str(refused))
    failed = call.failure("call", name="share", arguments=[1, 0])
    assert (failed.code, failed.data["type"], failed.data["diagnostic"]["line"]) == (3, "RuleError", 14)


@pytest.mark.parametrize(
    ("message", "code", "words"),
    [
        ("{not json", -32700, "not JSON"),
        (b'"\xff"', -32700, "not JSON"),
        ("[" * 100_000, -32700, "nested"),
        ("1" * 5000, -32700, "not JSON"),
        (json.dumps(request("advance", span=float("nan"))), -32700, "NaN"),
        ("[]", -32600, "a request is"),
        ({"id": 1, "method": "now"}, -32600, "a request is"),
        (request("now", [1]), -32600, "a request is"),
        (request("now") | {"params": 3}, -32600, "a request is"),
        (request("spwan"), -32601, "did you mean `spawn`"),
        (request("_export"), -32601, "no method"),
        (request("thing.__class__"), -32601, "no method"),
        (request("load", paths=["a.hoyle"]), -32601, "no method"),
        (request("spawn") | {"params": ["flask"]}, -32602, "by name"),
        (request("spawn"), -32602, "needs `type`"),
        (request("spawn", type=["flask"]), -32602, "takes a text"),
        (request("spawn", type="flsk"), -32602, "did you mean `flask`"),
        (request("spawn", type="flask", into={"object": 9}), -32602, "no object #9"),
        (request("world", history="false"), -32602, "true or false"),
        (request("advance", spam=1), -32602, "did you mean `span`"),
        (json.dumps(request("advance", span=0.5)).replace("0.5", "1e999999999"), -32602, "`advance`"),
        (request("call", name="scaled", arguments=3), -32602, "a list"),
        (request("call", name="scaled", arguments=json.loads("[" * 500 + "]" * 500)), -32602, "nested"),
        (request("frame", writes=[[1, "x"]]), -32602, "[id, prop, value]"),
        (request("thing.type"), -32602, "needs `thing`"),
        (request("reload", rules="a.hoyle"), -32602, "`rules`"),
        (request("release", handle={"world": 0}), -32602, "stays"),
        (request("end_batch"), -32602, "no `batch`"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_message_gets_its_error_and_the_next_is_answered(call, message, code, words):
    bad, good = call.send(message, request("now", "next"))
    assert (bad["error"]["code"], good) == (code, {"jsonrpc": "2.0", "id": "next", "result": 0})
    assert words in bad["error"]["message"]


def test_no_parameter_of_a_wrong_type_is_a_fault_of_the_server(call):
    from hoyle.serve.signatures import signature_of

    good = {"thing": 1, "into": 1, "to": 1, "skill": 1, "name": "fuel", "prop": "fuel", "type": "flask"}
    wrong = [None, True, 7, 0.5, "x", [], [[1]], {}, {"a": []}, {"object": 1}, {"map": [1]}, {"world": 0}]
    faults = []
    for method, member in (members() | OWN).items():
        if callable(member):
            signature = signature_of(member)
            names = [*signature.declared, method.partition(".")[0], "values", signature.rest or "world"]
            usual = {
                name: good.get(name, "x") for name in ("thing", *signature.positional[:2]) if name in names
            }
            call("world")
            call("spawn", type="campfire")
            for params in (usual | {name: value} for name in names for value in wrong):
                reply = call.send(request(method, **params))[-1]
                if reply.get("error", {}).get("code") == -32603:
                    faults.append((method, params, reply["error"]["message"]))
    assert faults == []


def test_notifications_get_no_reply(call):
    quiet = {"jsonrpc": "2.0", "method": "spawn", "params": {"type": "flask"}}
    assert call.send(quiet, [quiet], quiet | {"method": "nothing"}) == []
    [[wrong, objects]] = call.send([quiet, 1, request("objects")])
    assert (wrong["error"]["code"], len(objects["result"])) == (-32600, 3)


HOSTED = """
decision target(most: number) from [most / 2, most] = first(options)
action sees(gap: number) -> bool { return true }
action aim(gap: number) -> number { return target(gap) if sees(gap) else 0 }
type chest { prop open = false; interaction pick takes 4s { open = true } }
"""


def test_a_question_stays_open_over_frames_and_a_save():
    call = client_of(HOSTED)
    call("take_over", name="target")
    asked = call.failure("call", name="aim", arguments=[0.3])
    assert (asked.code, asked.data["fields"], asked.data["options"]) == (2, {"most": 0.3}, [0.15, 0.3])
    assert call("frame", advance=0)["now"] == 0 and "is open" in str(call.failure("frame", advance=1))
    call("restore", text=call("save"))
    assert call("question")["name"] == "target" and call.failure("answer", option=1).code == -32602
    assert (call("answer", option=0.3), call("question")) == (0.3, None)


def test_a_task_has_one_handle():
    call = client_of(HOSTED)
    task = call("start", thing=call("spawn", type="chest"), name="pick")
    call("frame", advance=1)
    assert (call("tasks"), call("task.progress", task=task)) == ([task], 0.25)
    call("task.cancel", task=task["task"])
    assert call("task.reason", task=task) == "cancelled"


def test_a_bound_function_is_a_request_to_the_client():
    call = client_of(HOSTED)
    call("bind", name="sees")
    aim, reply = request("call", "aim", name="aim", arguments=[4]), {"jsonrpc": "2.0", "id": "hoyle-1"}
    meanwhile = request("spawn", "later", type="chest"), request("objects", "read", during="hoyle-1")
    asked, *replies = call.send(aim, *meanwhile, reply | {"result": False})
    assert (asked["id"], asked["params"]) == ("hoyle-1", {"function": "sees", "arguments": [4]})
    assert [(r["id"], r["result"]) for r in replies] == [("read", []), ("aim", 0), ("later", {"object": 1})]
    failed = call.send(aim, {"id": "hoyle-2", "error": {"message": "no map"}})[-1]
    assert "no map" in failed["error"]["message"] and "left" in call.send(aim)[-1]["error"]["message"]
    call("bind", name="sees", function=None)
    assert call("call", name="aim", arguments=[4]) == 2
