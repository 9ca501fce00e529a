# Skills that are only numbers. The generic kit makes each into a skill for the operators that name it.

consts:
  battle_fury:
    type: skill_sheet
    value: {cost: 30, initial: 10, duration: 25s, keys: {attack: 60%}}
  quick_hands:
    type: skill_sheet
    value: {cost: 30, initial: 10, duration: 25s, keys: {attack: 20%, attack_speed: 45}}
  dig_in:
    type: skill_sheet
    value: {cost: 25, initial: 10, duration: 30s, starts: when_hurt,
            keys: {defence: 60%, regeneration_share: 1%}}
  awakening:
    type: skill_sheet
    value: {cost: 18, initial: 8, duration: 20s, starts: enemy_in_range, keys: {attack: 30%, max_targets: 2}}
  wide_barrage:
    type: skill_sheet
    value: {cost: 35, initial: 15, duration: 20s, keys: {attack: 25%, range_extension: 1, max_targets: 2}}
  winter_air:
    type: skill_sheet
    value: {cost: 28, initial: 10, duration: 15s, attack_keys: {cold: 2.5, chance: 50%}}
  lullaby:
    type: skill_sheet
    value: {cost: 24, initial: 12, duration: 10s, keys: {sleep: 4, max_targets: 2, attack_speed: 30}}
  double_tap:
    type: skill_sheet
    value: {cost: 22, initial: 8, attack_keys: {ammo: 10, hits: 2, attack_scale: 85%}}
  power_strike:
    type: skill_sheet
    value: {cost: 3, charges_by: by_attacking, keys: {attack_scale: 210%}}
  stunning_blow:
    type: skill_sheet
    value: {cost: 8, charges: 2, keys: {attack_scale: 150%, stun: 1.5}}
  snare:
    type: skill_sheet
    value: {cost: 10, keys: {attack_scale: 160%, bind: 2}}
  heave:
    type: skill_sheet
    value: {cost: 6, keys: {attack_scale: 130%, force: 1}}
  deep_cure:
    type: skill_sheet
    value: {cost: 9, charges: 2, keys: {heal_scale: 180%}}
  blood_oath:
    type: skill_sheet
    value: {cost: 45, endless: true, keys: {attack: 50%, max_health: 800}}
  thick_bark:
    type: skill_sheet
    value: {cost: 12, duration: 15s, charges_by: by_being_hurt, starts: when_full,
            keys: {damage_reduction: 35%}}
  honed_edge:
    type: skill_sheet
    value: {passive: true, keys: {attack: 25%, defence_ignored: 80}}
