# The roster: an operator for every branch of every profession. A `sheet` is one of those in sheets.yaml.

object_defs:
  # Snipers
  kestrel:
    traits: [fast_shot, spare_rounds]
    values: {max_health: 1200, attack: 420, defence: 110, deploy_cost: 12, skill_kind: settle_the_matter}
  shrike:
    traits: [close_range]
    values: {max_health: 1700, attack: 620, defence: 170, deploy_cost: 16,
             attack_time: 1.6s, sheet: power_strike}
  osprey:
    traits: [long_range]
    values: {max_health: 1150, attack: 900, defence: 100, deploy_cost: 20,
             attack_time: 2.7s, sheet: battle_fury}
  condor:
    traits: [area_sniper]
    values: {max_health: 1250, attack: 720, defence: 100, deploy_cost: 24,
             attack_time: 2.8s, sheet: wide_barrage}
  petrel:
    traits: [bombarder]
    values: {max_health: 1400, attack: 600, defence: 160, deploy_cost: 22,
             attack_time: 2.1s, sheet: battle_fury}
  harrier:
    traits: [hunter]
    values: {max_health: 1400, attack: 680, defence: 170, deploy_cost: 17,
             attack_time: 1.6s, sheet: quick_hands}
  swift:
    traits: [loop_shooter]
    values: {max_health: 1600, attack: 520, defence: 130, deploy_cost: 14, sheet: double_tap}
  magpie:
    traits: [spread_shooter]
    values: {max_health: 1900, attack: 580, defence: 160, deploy_cost: 26,
             attack_time: 2.3s, sheet: battle_fury}

  # Casters
  garnet:
    traits: [core_caster]
    values: {max_health: 1200, attack: 560, defence: 100, resistance: 20, deploy_cost: 19, sheet: quick_hands}
  onyx:
    traits: [primal_caster, elemental_touch]
    values: {max_health: 1150, attack: 500, defence: 100, resistance: 15, deploy_cost: 20, sheet: battle_fury}
  cinnabar:
    traits: [splash_caster]
    values: {max_health: 1350, attack: 700, defence: 105, resistance: 20, deploy_cost: 31,
             attack_time: 2.9s, sheet: wide_barrage}
  flint:
    traits: [blast_caster]
    values: {max_health: 1300, attack: 680, defence: 105, resistance: 20, deploy_cost: 31,
             attack_time: 2.9s, sheet: battle_fury}
  amber:
    traits: [chain_caster]
    values: {max_health: 1200, attack: 540, defence: 110, resistance: 20, deploy_cost: 30,
             attack_time: 2.3s, sheet: stunning_blow}
  opal:
    traits: [funnel]
    values: {max_health: 1200, attack: 520, defence: 105, resistance: 20, deploy_cost: 20,
             attack_time: 1.3s, skill_kind: fine_work}
  jasper:
    traits: [mystic]
    values: {max_health: 1250, attack: 1050, defence: 105, resistance: 20, deploy_cost: 23,
             attack_time: 3s, sheet: power_strike}
  basalt:
    traits: [phalanx]
    values: {max_health: 1600, attack: 700, defence: 170, resistance: 15, deploy_cost: 22,
             attack_time: 2s, sheet: awakening}

  # Medics
  yarrow:
    traits: [physician]
    values: {max_health: 1250, attack: 440, defence: 110, deploy_cost: 17, skill_kind: field_dressing}
  sage:
    traits: [physician]
    values: {max_health: 1300, attack: 430, defence: 120, deploy_cost: 18, skill_kind: send_drone}
  lavender:
    traits: [ring_healer]
    values: {max_health: 1300, attack: 290, defence: 120, deploy_cost: 15, skill_kind: deep_blend}
  sorrel:
    traits: [chain_healer]
    values: {max_health: 1450, attack: 380, defence: 130, deploy_cost: 17, sheet: deep_cure}
  fennel:
    traits: [far_healer]
    values: {max_health: 1350, attack: 430, defence: 100, resistance: 10, deploy_cost: 19, sheet: quick_hands}
  tansy:
    traits: [wandering_medic]
    values: {max_health: 1150, attack: 360, defence: 90, resistance: 10, deploy_cost: 14, sheet: deep_cure}
  rue:
    traits: [incantation_medic]
    values: {max_health: 1200, attack: 460, defence: 95, resistance: 20, deploy_cost: 16, sheet: battle_fury}

  # Supporters
  tabor:
    traits: [ritualist, elemental_touch]
    values: {max_health: 1050, attack: 400, defence: 90, resistance: 15, deploy_cost: 14,
             touch: apoptosis, sheet: quick_hands}
  fife:
    traits: [summoner]
    values: {max_health: 950, attack: 390, defence: 110, resistance: 20, deploy_cost: 10,
             skill_kind: send_drone}
  rebec:
    traits: [underminer]
    values: {max_health: 1300, attack: 410, defence: 100, resistance: 25, deploy_cost: 11,
             has_module: true, sheet: lullaby}
  viol:
    traits: [slower]
    values: {max_health: 1050, attack: 440, defence: 90, resistance: 20, deploy_cost: 14,
             attack_time: 1.9s, sheet: winter_air}
  lyre:
    traits: [bard]
    values: {max_health: 1100, attack: 300, defence: 200, deploy_cost: 6, sheet: battle_fury}
  anvil:
    traits: [craftsman]
    values: {max_health: 2100, attack: 470, defence: 380, deploy_cost: 16, attack_time: 1.5s, sheet: dig_in}

  # Defenders
  oak:
    traits: [protector]
    values: {max_health: 3000, attack: 330, defence: 620, deploy_cost: 20, sheet: dig_in}
  linden:
    traits: [guardian]
    values: {max_health: 2500, attack: 400, defence: 500, resistance: 10, deploy_cost: 19,
             skill_kind: spare_rations}
  yew:
    traits: [primal_protector]
    values: {max_health: 2800, attack: 480, defence: 520, resistance: 10, deploy_cost: 24,
             gauge_resistance: 15%, sheet: thick_bark}
  rowan:
    traits: [duelist]
    values: {max_health: 3400, attack: 880, defence: 560, deploy_cost: 30,
             attack_time: 1.6s, sheet: stunning_blow}
  ironwood:
    traits: [unyielding]
    values: {max_health: 3500, attack: 720, defence: 520, resistance: 10, deploy_cost: 33,
             attack_time: 1.6s, sheet: thick_bark}
  cedar:
    traits: [shot_protector]
    values: {max_health: 2700, attack: 460, defence: 520, deploy_cost: 21, sheet: double_tap}
  sequoia:
    traits: [fortress]
    values: {max_health: 2800, attack: 780, defence: 480, deploy_cost: 25,
             attack_time: 2.8s, sheet: battle_fury}

  # Guards
  wolverine:
    traits: [fearless]
    values: {max_health: 3100, attack: 850, defence: 250, deploy_cost: 17,
             attack_time: 1.5s, sheet: blood_oath}
  hare:
    traits: [fighter]
    values: {max_health: 2200, attack: 480, defence: 300, deploy_cost: 9,
             attack_time: 0.78s, sheet: quick_hands}
  lynx:
    traits: [arts_fighter]
    values: {max_health: 2400, attack: 580, defence: 340, resistance: 15, deploy_cost: 19,
             attack_time: 1.25s, sheet: blood_oath}
  stoat:
    traits: [sword]
    values: {max_health: 2100, attack: 520, defence: 300, deploy_cost: 19,
             attack_time: 1.3s, sheet: power_strike}
  marten:
    traits: [swordmaster]
    values: {max_health: 2200, attack: 540, defence: 310, deploy_cost: 20,
             attack_time: 1.3s, sheet: battle_fury}
  orca:
    traits: [centurion]
    values: {max_health: 2300, attack: 620, defence: 310, deploy_cost: 21, skill_kind: last_stand}
  bison:
    traits: [crusher]
    values: {max_health: 4600, attack: 1250, defence: 0, deploy_cost: 22,
             attack_time: 2.5s, sheet: battle_fury}
  ram:
    traits: [hammer]
    values: {max_health: 2400, attack: 920, defence: 340, deploy_cost: 20,
             attack_time: 1.8s, sheet: stunning_blow}
  badger:
    traits: [musha]
    values: {max_health: 2900, attack: 700, defence: 300, deploy_cost: 23, sheet: power_strike}
  mantis:
    traits: [reaper]
    values: {max_health: 2000, attack: 590, defence: 380, deploy_cost: 20,
             attack_time: 1.3s, sheet: battle_fury}
  collie:
    traits: [instructor]
    values: {max_health: 1600, attack: 560, defence: 350, deploy_cost: 14,
             attack_time: 1.05s, sheet: double_tap}
  bear:
    traits: [liberator]
    values: {max_health: 3200, attack: 300, defence: 420, resistance: 15, deploy_cost: 10, sheet: awakening}
  lion:
    traits: [lord]
    values: {max_health: 2050, attack: 610, defence: 340, resistance: 10, deploy_cost: 18,
             attack_time: 1.3s, sheet: wide_barrage}

  # Vanguards
  mistral:
    traits: [pioneer]
    values: {max_health: 1700, attack: 450, defence: 310, deploy_cost: 12, skill_kind: blade_rain}
  zephyr:
    traits: [counsellor]
    values: {max_health: 1650, attack: 470, defence: 330, resistance: 10, deploy_cost: 11, sheet: dig_in}
  gale:
    traits: [charger]
    values: {max_health: 1600, attack: 520, defence: 300, deploy_cost: 10,
             attack_time: 1s, sheet: quick_hands}
  sirocco:
    traits: [tactician]
    values: {max_health: 1400, attack: 420, defence: 110, deploy_cost: 12,
             attack_time: 1s, sheet: battle_fury}
  bora:
    traits: [agent_vanguard]
    values: {max_health: 1600, attack: 470, defence: 240, deploy_cost: 9, attack_time: 1s, sheet: quick_hands}
  monsoon:
    traits: [bearer]
    values: {max_health: 1250, attack: 440, defence: 280, deploy_cost: 9, attack_time: 1.3s, sheet: dig_in}

  # Specialists
  moray:
    traits: [executor]
    values: {max_health: 1300, attack: 470, defence: 260, deploy_cost: 8,
             attack_time: 0.93s, sheet: honed_edge}
  walrus:
    traits: [pusher]
    values: {max_health: 1800, attack: 520, defence: 320, deploy_cost: 18, attack_time: 1.2s, sheet: heave}
  angler:
    traits: [hookmaster]
    values: {max_health: 1750, attack: 600, defence: 330, deploy_cost: 12, attack_time: 1.8s, sheet: heave}
  cuttle:
    traits: [alchemist]
    values: {max_health: 1050, attack: 420, defence: 90, resistance: 30, deploy_cost: 15,
             attack_time: 1.5s, sheet: winter_air}
  nautilus:
    traits: [dollkeeper]
    values: {max_health: 2100, attack: 640, defence: 280, deploy_cost: 14,
             attack_time: 1.2s, sheet: battle_fury}
  puffer:
    traits: [geek]
    values: {max_health: 1700, attack: 600, defence: 120, resistance: 10, deploy_cost: 12,
             attack_time: 1.3s, sheet: quick_hands}
  cowrie:
    traits: [merchant]
    values: {max_health: 2200, attack: 660, defence: 380, deploy_cost: 7, sheet: stunning_blow}
  manta:
    traits: [skywalker]
    values: {max_health: 2000, attack: 620, defence: 360, deploy_cost: 15,
             attack_time: 1.5s, sheet: battle_fury}
  flounder:
    traits: [stalker]
    values: {max_health: 1500, attack: 700, defence: 280, resistance: 30, deploy_cost: 19,
             attack_time: 3.5s, sheet: lullaby}
  urchin:
    traits: [trapper]
    values: {max_health: 1250, attack: 480, defence: 140, deploy_cost: 11, attack_time: 0.85s, sheet: snare}
