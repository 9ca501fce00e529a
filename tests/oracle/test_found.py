"""Cases on which the engine and the naive evaluator once differed, each with its right value."""


def test_a_moving_value_reads_clamped_in_its_own_range_end(passes):
    passes("""
        type tank {
          prop seen = 0
          prop level = 3 in 0..10 { on max { seen = level } }
          level += 1 per tick
        }
        scenario "overfilled" {
          let t = spawn tank
          wait 2s
          t.level = 25
          expect t.seen == 10
        }
    """)


def test_a_shared_reaction_outlives_a_become_in_its_round(passes):
    passes("""
        trait pupa {
          prop age = 0
          when age >= 1 { become moth }
          when age >= 1 { signal stirred }
          prop warmth = 0 {
            stage cold { on exit { signal thawed } }
            stage warm from 5 { on enter { signal warmed } }
          }
          modify warmth += 10 * age
        }
        type grub: pupa {}
        type moth: pupa {}
        scenario "all at once" {
          let g = spawn grub
          g.age = 1
          expect g is moth
          expect [signals(stirred), signals(thawed), signals(warmed)] == [1, 1, 1]
        }
    """)


def test_become_neither_heals_nor_hurts_under_gear(passes):
    passes("""
        trait body {
          prop most = 100
          prop health = most in 0..most keeps ratio
          prop mana = 100 in 0..most
          slot gear
        }
        type squire: body {}
        type knight: body {}
        type belt { modify parent.most += 100 }
        scenario "knighted in a belt" {
          let ann = spawn squire
          spawn belt into ann
          ann.health = 80
          ann.mana = 150
          become knight for ann
          expect [ann.health, ann.mana] == [80, 150]
        }
    """)


def test_a_first_value_reads_a_later_one_clamped(passes):
    passes("""
        type jug {
          prop poured = fill.base
          prop room = 4
          prop fill = 9 in 0..room
        }
        scenario "born too full" {
          let j = spawn jug
          expect j.poured == 4
        }
    """)


def test_an_end_that_an_aura_moves_makes_way_on_that_tick(passes):
    passes("""
        type plant {
          prop age = 0
          prop room = 2
          prop height = 2 in 0..room
          age += 1 per tick
          height += 1 per tick
        }
        type trellis {
          for p in [p for p in instances(plant) where p.age >= 3] { modify p.room += 10 }
        }
        scenario "it grows from the third tick on" {
          let bean = spawn plant
          spawn trellis
          wait 5s
          expect bean.height == 5
        }
    """)


def test_a_skill_gains_on_the_tick_after_it_ends(passes):
    passes("""
        instant skill jab {
          cost = 3
          initial = 3
          gain 1 on tick
          trigger when ready
          on start { deactivate self }
        }
        scenario "step 5 comes after step 4" {
          let s = spawn jab
          wait 1s
          expect s.activations == 1
          expect s.points == 1
        }
    """)


def test_an_idle_skill_has_no_time_left(passes):
    passes("""
        duration skill shield { duration = 5s; trigger manual }
        scenario "prolonging what is not running" {
          let s = spawn shield
          s.time_left += 2s
          expect s.time_left == 0s
          activate s
          s.time_left += 2s
          expect s.time_left == 7s
        }
    """)


def test_what_is_gone_is_interrupted_whatever_the_instrument(passes):
    passes("""
        type key {}
        type door { interaction unlock with key {} }
        scenario "no door and no key" {
          let d = spawn door
          destroy d
          expect refused interrupted { do d.unlock }
        }
    """)


def test_an_end_that_reads_a_stored_value_sees_its_rate_before_the_clamp(passes):
    passes("""
        type balloon {
          prop room = 1
          prop air = 1 in 0..room { on max { signal taut } }
          modify room += 1 if air.base > 3 else 0
          air += 3 per tick
        }
        scenario "pushing at an end that gives" {
          spawn balloon
          wait 4s
          expect signals(taut) == 4
        }
    """)


def test_a_tick_gate_on_a_failing_value_reports_it_and_lets_time_pass(outcomes):
    rules = """
        type scale {
          prop load = 0
          derived share = 6 / load
          on tick when share > 1 { signal tipped }
        }
        scenario "nothing on it" {
          spawn scale
          wait 3s
        }
    """
    for step in (False, True):
        [outcome] = outcomes(rules, step=step)
        assert [error.code for error in outcome.errors] == ["arithmetic"]
        assert outcome.world.tick == 3


def test_what_goes_with_its_dormant_slot_never_wakes(passes):
    passes("""
        type seed {
          prop vigour = 1
          modify vigour += 5
        }
        type pod { dormant slot husk }
        type chaff {}
        scenario "nothing takes the seed" {
          let p = spawn pod
          let s = spawn seed into p
          become chaff for p
          expect s is gone
          expect s.vigour == 1
        }
    """)


def test_allot_gives_an_item_once_though_its_list_holds_it_twice(passes):
    passes('scenario "two alike" { expect allot([[1, 1]], [1]) == [[1]] }')


def test_a_skill_gains_nothing_from_the_tick_that_ends_it(passes):
    passes("""
        ammo skill burst { ammo = 2; cost = 5; initial = 5; spend ammo on tick; gain 2 on tick }
        scenario "spent" {
          let s = spawn burst
          activate s
          wait 2 ticks
          expect not s.active and s.points == 0
          wait 1 tick
          expect s.points == 2
        }
    """)


def test_a_write_holds_once_rates_no_longer_cancel_out(passes):
    passes("""
        type tub {
          prop plugged = false
          prop level: number = 0
          level += 1 per tick
          passive when not plugged { level -= 1 per tick }
        }
        scenario "plugged" {
          let t = spawn tub
          wait 1 tick
          t.level = 5
          t.plugged = true
          wait 2 ticks
          t.level = 2
          wait 1 tick
          expect [t.level, t.level.base] == [3, 3]
        }
    """)


def test_a_value_that_is_written_off_its_end_gets_its_exact_rate_back(passes):
    passes("""
        type tap {
          prop a = 0 in 0..10
          prop lost = 0
          a -= 0.5 per tick
          a -= 1e-9 / 200 per tick
          every 1s { lost += 0.5 - a; a = 0 }
        }
        scenario "freed a thousand times" {
          let t = spawn tap
          repeat 1000 { t.a += 1; wait 1s }
          expect t.lost == 5e-9
        }
    """)
