consts:
  added_hybrids:
    type: "[hybrid]"
    value:
      - [water, earth, mud]
      - [water, dark, acid]
      - [water, light, purity]
      - [earth, wind, sandstorm]
      - [earth, dark, decay]
      - [earth, light, thorns]
      - [wind, dark, void]
      - [wind, light, thunder]
