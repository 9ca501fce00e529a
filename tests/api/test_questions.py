"""Decisions that a host has taken over."""

import json
import random
from contextlib import suppress
from datetime import timedelta

import pytest

import hoyle

TAVERN = """
type coin { prop worth = 1 }
event toast(who: guest)

## Which coin to part with.
decision pay(who: guest) from who.purse = first(options)
decision mood(who: guest, why: text) from 1..3 = 1
decision weather() from ["rain", "sun"]

action rumour(who: guest) -> number { return 1 }

instant skill boast {
  cost = 0
  trigger manual
  passive when active { modify parent.fame += 100 }
  on start { parent.cheer += mood(parent, "skill") }
}

type guest {
  slot purse accepts coin
  slot skills accepts boast
  prop cheer = mood(self, "birth")
  prop fame = 0
  prop ale = 5 in 0..9 {
    stage dry
    stage merry from 3
    on min { cheer += mood(self, "min"); ale = 4 }
  }
  ale -= 1 per minute
  every 100s { cheer += mood(self, "timer") + rumour(self); signal sang }
  when ale > 7 { cheer += mood(self, "when"); ale = 2 }
  on toast(who: self) { cheer += random_int(1, 6) + mood(self, "handler") }
  on destroy { fame = 7; destroy pay(self); fame = 8 }
  interaction dance takes 90s { require fame < 3 else tired; cheer += mood(self, "do") }
  action stumble() { cheer = mood(self, "error") / (fame - fame) }
}

action round_of(who: guest, count: number) -> number {
  repeat count { spawn coin(worth: random_int(1, 1000)) into who.purse }
  who.fame += rumour(who)
  signal poured
  if weather() == "rain" { who.ale += 1 }
  repeat 2 { destroy pay(who); emit toast(who: who) }
  return sum(c.worth for c in who.purse)
}
action brawl(who: guest) { who.cheer = mood(who, "brawl"); who.fame = 50; destroy who }
formula gossip() = random_int(0, 1) * random_int(0, 1, stream: "talk")
formula fame_of(who: guest) = who.fame
"""


@pytest.fixture(scope="module")
def tavern():
    return hoyle.load_texts({"tavern.hoyle": TAVERN})


@pytest.fixture
def inn(tavern):
    world = tavern.world(seed=3, history=True)
    ann = world.spawn("guest")
    world.take_over("pay", who=ann)
    return world, ann


def asked(call, *arguments, **named):
    with pytest.raises(hoyle.Question) as caught:
        call(*arguments, **named)
    return caught.value


def test_a_question_shows_the_world_as_it_stands_and_an_answer_goes_on(inn):
    world, ann = inn
    question = asked(world.call, "round_of", ann, 3)
    assert (question.name, question.fields.who, question.doc) == ("pay", ann, "Which coin to part with.")
    assert question is world.question
    assert question.options == ann.slot("purse")
    worths = [coin["worth"] for coin in question.options]
    assert world.call("fame_of", ann) == 1
    assert asked(world.answer, question.options[2]).options == question.options[:2]
    assert world.answer(question.options[0]) == worths[1]
    assert world.question is None
    assert [(coin.gone, coin["worth"]) for coin in question.options] == [*zip([1, 0, 1], worths, strict=True)]


def test_nothing_changes_while_a_question_is_open(inn, tavern):
    world, ann = inn
    question, saved = asked(world.call, "round_of", ann, 3), world.save()
    for change in (lambda: ann.add("ale", 1), lambda: world.advance(1), lambda: world.reload(tavern)):
        with pytest.raises(RuntimeError, match="`pay` is open"):
            change()
    with pytest.raises(TypeError, match="an answer to `pay`"):
        world.answer(2)
    with pytest.raises(ValueError, match="one of its options"):
        world.answer(None)
    assert (world.question, world.save()) == (question, saved)


def test_what_is_taken_over_is_checked_and_can_be_handed_back(inn):
    world, ann = inn
    with pytest.raises(hoyle.UnknownName, match="did you mean `pay`"):
        world.take_over("pey")
    with pytest.raises(hoyle.UnknownName, match="no parameter `whom`"):
        world.take_over("pay", whom=ann)
    with pytest.raises(ValueError, match="no question is open"):
        world.answer(1)
    world.call("round_of", world.spawn("guest"), 3)
    world.hand_back("pay")
    world.call("round_of", ann, 3)
    assert len(ann.slot("purse")) == 1


def test_nothing_is_tidied_away_before_a_question(inn):
    world, ann = inn
    coin, boast = world.spawn("coin", into=ann), world.spawn("boast", into=ann)
    world.take_over("mood", why="skill")
    asked(world.activate, boast)
    assert (boast["active"], ann["fame"]) == (True, 100)
    world.answer(2)
    asked(world.destroy, ann)
    assert (ann.gone, ann["fame"], ann.slot("purse")) == (False, 7, [coin])
    world.answer(coin)
    assert (ann.gone, ann["fame"]) == (True, 8)


def test_a_handle_that_was_left_alone_has_its_last_values_and_is_still_that_object(inn):
    world, ann = inn
    bob, feed = world.spawn("guest"), world.watch("fame")
    world.take_over("mood", why="brawl")
    for victim in (world.object(bob.id), ann):
        asked(world.call, "brawl", victim)
        world.answer(3)
    assert (bob.gone, bob["cheer"], world.call("fame_of", bob)) == (True, 3, 8)
    assert [(change.object, change.new) for change in feed.changes()] == [(ann, 8), (bob, 8)]


def test_a_question_in_a_batch_settles_when_the_batch_has_ended(inn, tavern):
    world, ann = inn
    world.take_over("mood", why="when")
    with pytest.raises(hoyle.Question), world.batch():
        ann["ale"] = 8
        world.call("round_of", ann, 1)
    for each in (tavern.restore(world.save()), world):
        assert asked(each.answer, each.question.options[0]).fields.why == "when"
        twin = each.fork()
        assert each.answer(1) == twin.answer(1) == 0
        assert each.object(ann)["ale"] == twin.object(ann)["ale"] == 2


def test_a_task_may_end_in_a_question(inn):
    world, ann = inn
    world.take_over("mood", why="do")
    task, dropped = world.start(ann, "dance"), world.start(ann, "dance")
    world.advance(45)
    dropped.cancel()
    asked(world.advance, 50)
    assert world.now == 90
    world.answer(3)
    assert (world.now, ann["cheer"], world.tasks) == (95, 4, [])
    assert [(each.done, each.reason) for each in (task, dropped)] == [(True, None), (True, "cancelled")]


def test_a_subscriber_may_answer(inn):
    world, ann = inn
    world.on("poured", lambda _: world.answer(world.question.options[0]))
    asked(world.call, "round_of", ann, 1)
    assert (world.question, ann.slot("purse")) == (None, [])


def test_a_save_at_a_question_opens_under_edited_rules(inn):
    world, ann = inn
    asked(world.answer, asked(world.call, "round_of", ann, 3).options[2])
    saved = world.save()

    def opened(old, new, **more):
        return hoyle.load_texts({"t.hoyle": TAVERN.replace(old, new)}).restore(saved, **more)

    same = opened("1 per minute", "2 per minute")
    assert ([coin.id for coin in same.question.options], same.changes) == ([2, 3], [])
    other = opened("from who.purse", "from [c for c in who.purse take 1]")
    assert [coin.id for coin in other.question.options] == [2]
    assert other.changes == ["the call that stood at a question now goes another way"]
    with pytest.raises(hoyle.SaveError, match="the call that stood at a question: there is no formula"):
        opened("round_of", "drinks")
    assert opened("round_of", "drinks", drop=True).question is None


@pytest.mark.parametrize(
    "damage",
    [{"method": "save"}, {"arguments": 1}, {"arguments": [1]}, {"named": {"map": [1]}}, {"tape": [1]}],
)
def test_a_damaged_call_is_a_save_error(inn, tavern, damage):
    world, ann = inn
    asked(world.call, "round_of", ann, 3)
    data = json.loads(world.save())
    data["calls"][0] |= damage
    with pytest.raises(hoyle.SaveError):
        tavern.restore(json.dumps(data))


class Game:
    """Random calls, and all that the host hears. If it `plays`, it answers as the bots would."""

    def __init__(self, rules, seed, plays):
        self.rules, self.dice, self.luck = rules, random.Random(seed), random.Random(seed)
        self.plays, self.heard, self.questions = plays, [], set()
        self.adopt(rules.world(seed))
        for name in ("pay", "mood") * plays:
            self.world.take_over(name)

    def adopt(self, world):
        self.world = world
        for name in ("toast", "sang", "poured", "spawn", "destroy"):
            world.on(name, lambda h: self.heard.append((h.name, h.time, h.subject and h.subject.id)))
        world.on_stage(lambda h: self.heard.append((h.new, h.time, h.subject.id)))
        world.on_error(lambda error: self.heard.append(error.message))
        world.bind("rumour", lambda who: self.heard.append(who["cheer"]) or world.call("gossip"))

    def step(self):
        world, dice = self.world, self.dice
        guests = world.objects("guest")
        ann = dice.choice(guests) if guests else None

        def together():
            with world.batch():
                ann["ale"] = 8
                ann.add("fame", 1)

        calls = [
            lambda: world.spawn("guest").id,
            lambda: world.advance(timedelta(seconds=dice.uniform(0, 200)), until=iter(["sang"])),
            lambda: world.call("round_of", ann, count=dice.randint(0, 3)),
            lambda: world.do(ann, "dance"),
            lambda: world.emit("toast", who=ann).who.id,
            lambda: ann.__setitem__("ale", dice.choice([0, 8, 1 / 3])),
            lambda: ann.add("fame", 0.1),
            lambda: ann.call("stumble"),
            lambda: world.destroy(ann),
            lambda: world.start(ann, "dance"),
            lambda: [task.cancel() for task in world.tasks[:1]],
            together,
        ]
        with suppress(hoyle.Refused, hoyle.RuleError):
            self.finish(dice.choice(calls) if ann else calls[0])

    def finish(self, call):
        with suppress(hoyle.Question):
            call()
        while question := self.world.question:
            self.questions.add(question.fields.get("why"))
            if self.luck.random() < 0.2:
                saved = self.world.save()
                self.adopt(self.rules.restore(saved))
                assert self.world.save() == saved
            with suppress(hoyle.Question):
                self.world.answer(self.world.question.options[0])


def test_a_host_that_answers_as_the_bot_would_cannot_be_told_from_it(tavern):
    places = set()
    for seed in range(6):
        bot, host = Game(tavern, seed, False), Game(tavern, seed, True)
        for _ in range(40):
            bot.step(), host.step()
            state = json.loads(host.world.save())
            assert state.pop("taken_over") == {"mood": [{}], "pay": [{}]}
            assert state == json.loads(bot.world.save())
        assert sorted(map(str, host.heard)) == sorted(map(str, bot.heard))
        places |= host.questions
    assert places == {None, "birth", "min", "timer", "when", "handler", "do", "error"}


YARD = """
enum mood { calm, cross }
record note(weight: number)
event alarm(level: mood)
status soaked { prop depth = 1 }
decision temper(was: mood) from [calm, cross]
action luck() -> mood { return calm }
type coop { slot perch accepts hen; prop eggs = 9 }
type hen {
  prop eggs = 0
  prop called = ""
  prop feeling = calm
  memory meals: note keeps 3
  mutation plump {}
  interaction pet { eggs += 1 }
  action lay(paper: note) { eggs += paper.weight; feeling = luck(); repeat 2 { feeling = temper(feeling) } }
  on alarm { eggs += 100 }
}
action dawn(bird: hen) { bird.lay(note(weight: 10)) }
"""
RENAMES = (
    "hen:duck mood:humour mood.cross:angry note.weight:mass alarm:bell alarm.level:pitch soaked:wet "
    "soaked.depth:amount temper:sulk luck:fortune coop.perch:roost hen.called:title hen.meals:feeds "
    "hen.plump:fat hen.pet:stroke hen.lay:drop dawn:sunrise hen.eggs:laid"
)


@pytest.mark.parametrize("top_level", [False, True])
def test_a_save_at_a_question_follows_every_renamed_line(top_level):
    world = hoyle.load_texts({"a.hoyle": YARD}).world()
    world.take_over("temper", was="cross")
    world.bind("luck", lambda: "cross")
    with world.batch():
        hen = world.spawn("hen", into=world.spawn("coop"), slot="perch", called="hen", feeling="cross")
        hen["eggs"] = 1000
        world.do(hen, "pet")
        world.emit("alarm", level="cross")
        world.apply("soaked", hen, depth=2)
        world.grant("plump", hen)
        world.remember(hen, "meals", weight=1)
        world.advance(1, until="alarm")
        asked(world.call, "dawn", hen) if top_level else asked(hen.call, "lay", {"weight": 10})
    asked(world.answer, "cross")
    text, lines = YARD, ""
    for old, new in (pair.split(":") for pair in RENAMES.split()):
        text, lines = text.replace(old.rpartition(".")[2], new), f"{lines}renamed {old} to {new}\n"
    rules = hoyle.load_texts({"a.hoyle": text.replace("laid = 9", "eggs = 9") + lines})
    restored = rules.restore(rules.restore(world.save()).save())
    assert (restored.question.name, restored.question.fields["was"], restored.changes) == (
        "sulk",
        "angry",
        [],
    )
    restored.answer("calm")
    duck = restored.object(hen)
    assert (duck["laid"], duck["title"], duck["feeling"], duck.slot_name) == (1111, "hen", "calm", "roost")
    assert (duck.has("fat"), restored.objects("wet")[0]["amount"], len(duck["feeds"])) == (True, 2, 1)
    with pytest.raises(ValueError, match="no type `hen`"):
        restored.spawn("hen")


def test_no_call_of_a_saved_batch_is_lost_in_silence():
    world = hoyle.load_texts({"a.hoyle": YARD}).world()
    world.take_over("temper")
    hen = world.spawn("hen")
    with world.batch():
        with pytest.raises(ValueError):
            world.spawn("fox")
        world.do(hen, "pet")
        asked(world.call, "dawn", hen)
    assert world.fork().object(hen)["eggs"] == 11
    with pytest.raises(hoyle.SaveError, match="no interaction `pet`"):
        hoyle.load_texts({"a.hoyle": YARD.replace("pet", "stroke")}).restore(world.save())
