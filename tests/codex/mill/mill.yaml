# A mill and its yard: a small codex that uses most of the format.
property_tags:
  shown:
recipe_categories: [goods]

traits:
  place:
    slots:
      floor: {cell: {accept: {tag: goods}}}
      people: {cell_count: 2, cell: {accept: {tag: person}, max: 1}}
  vessel:
    tags: [goods, vessel]
    props:
      fill: {}
  pourable:
    tags: [pourable]
    combinations:
      top_up:
        with: {tag: pourable}
        transfer: {amount: 50, from: dragged, from_prop: fill, to_prop: fill}
  floury:
    tags: [floury]
    combinations:
      decant:
        with: {tag: vessel}
        conditions:
          - {reason: in_use, subject: dragged, prop: fill, eq: 0}
        become: {subject: dragged, load: flour}
        transfer: {amount: 999, from_prop: fill, to: dragged, to_prop: fill}
  oily:
    actions:
      sip:
        duration: 2.9
        transfer:
          {amount: 10, to_amount: 4, from_prop: fill, to: actor, to_prop: vigour, linked_add: {actor: {girth: 2}}}

object_defs:
  yard:
    singleton: true
    traits: [place]
    props:
      breeze:
        value: still
        stages:
          - {name: still}
          - name: gusty
            passives:
              - modify: {self: {draught: 5}}
      draught: {value: 1}
      bell: {value: silent}
    actions:
      ring:
        showMenu: never
        set: {self: {bell: pealing}}
        signal: {self: rung}
  loft:
    traits: [place]
    tags: [goods]
    slots:
      floor: {cell_count: 1, capacity: 10}
  miller:
    tags: [person]
    visible_slots: [arms]
    slots:
      arms: {cell_count: 2, cell: {accept: {tag: goods}}, put_in: {duration: {subject: dragged, prop: volume}}}
    props:
      vigour:
        tags: [shown]
        gauge: {min: bad, max: good}
        value: 50
        range: {min: 0, max: 100}
        stages:
          - {name: hale, min: 40}
          - {name: spent, alert: danger}
      girth: {value: 0}
      draught: {value: 0, inherit: true}
  flour: {traits: [pourable, floury]}
  oil: {traits: [pourable, oily]}
  crock:
    traits: [vessel]
    props:
      fill:
        value: 0
        range: {min: 0, max: 100}
        on_min:
          become: {load: none}
    variation_axes:
      load: {of: {tag: pourable}}
  plank:
    tags: [goods, timber]
    props:
      volume: {value: 4}
      damp: {value: {min: 3, max: 3}}
    interactions:
      split:
        trigger: {drag: {object: mallet}}
        destroy: self
        spawn: {object: peg, count: 2}
  peg:
    tags: [goods, timber]
  mallet:
    tags: [goods]
    stackable: false
  stove:
    tags: [goods]
    slots:
      rack:
        cells:
          - {accept: {tag: timber}, max: 2}
        placement: [manual]
    passives:
      - conditions:
          - {prop: damp, gt: 1}
        add: {child: {damp: -1}}
  cart:
    tags: [goods]
    props:
      goal: {value: 0}
    actions:
      drive:
        conditions:
          - {reason: lost, prop: goal, neq: 0}
          - any:
              - {subject: actor, prop: vigour, in_stage: hale}
              - {subject: ancestor, prop: breeze, in: [gusty]}
        move: {subject: self, to_prop: goal}
      return:
        move: {subject: self, to_object: yard, to_slot: floor}
    recipes:
      built:
        conditions:
          - {subject: actor, prop: vigour, gte: 10}
        steps:
          - requires:
              - {tag: timber, consume: true}
              - {object: plank, consume: true}
              - {object: mallet, consume: false}
            duration: 30
          - requires:
              - {object: peg, count: 2, consume: true}
            duration: 10
