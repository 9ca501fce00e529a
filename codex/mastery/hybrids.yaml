# Pairs of base elements, in either order, and what they make. Techniques with any other pair cannot be linked.

consts:
  confirmed_hybrids:
    type: "[hybrid]"
    value:
      - [fire, water, steam]
      - [fire, earth, lava]
      - [fire, wind, lightning]
      - [fire, dark, black_fire]
      - [fire, light, plasma]
      - [water, wind, ice]
      - [dark, light, aether]
