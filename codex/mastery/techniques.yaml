# Techniques to start with, those that bonds make, and fighters that are ready to spawn.

object_defs:
  heavy_strike:
    traits: [technique]
    values: {damage: 40, cooldown: 2s}

  frostbolt:
    traits: [technique]
    values: {damage: 30, cooldown: 1s, native_elements: [water]}

  # What a bond makes takes its figures from its parents.
  glacial_smash:
    traits: [technique]

  compound:
    doc: The bond of two techniques for which no union is listed.
    traits: [technique]

  player:
    traits: [adept]

  monster:
    traits: [fighter]

consts:
  named_unions:
    type: "[union]"
    value:
      - [heavy_strike, frostbolt, glacial_smash]
