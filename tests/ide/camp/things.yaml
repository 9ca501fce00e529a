traits:
  burning:
    props:
      fuel: {value: 10, range: {min: 0, max: 100}}
  watery:
    tags: [liquid]
object_defs:
  stove:
    doc: Warms whoever lights it.
    traits: [burning]
    tags: [hot]
    props:
      fuel:
        value: 40
        stages:
          - {name: embers}
          - {name: blazing, min: 30}
      flue: {value: shut}
    slots:
      grate:
        cell: {accept: {tag: firewood}}
    interactions:
      light:
        trigger: menu
        conditions:
          - {prop: fuel, in_stage: blazing, reason: no_fuel}
          - fuel > chill
        set: {self: {flue: ajar}}
        add: {agent: {warmth: 5}, self: {fuel: -20}}
        signal: crackled
  log:
    tags: [firewood]
    recipes:
      split:
        steps:
          - {requires: [{object: blanket, count: 1, consume: true}], duration: 5}
  tent:
    values: {mood: 3}
    traits: [living]
  water: {traits: [watery]}
  jar:
    variation_axes: {content: {of: {tag: liquid}}}
patch_object_defs:
  - {set: stove.props.fuel.value, value: 45}
  - {set: stove.props.fuel.stages, where: {name: blazing}, value: {name: blazing, min: 35}}
