# The kinds of enemy.

object_defs:
  crawler:
    traits: [enemy]
    values: {max_health: 900, attack: 160, attack_time: 1.7s}
  hound:
    traits: [enemy]
    values: {max_health: 1300, attack: 230, resistance: 20, attack_time: 1.4s, move_speed: 1.9}
  soldier:
    traits: [enemy]
    values: {max_health: 2600, attack: 340, defence: 120, attack_time: 2s, move_speed: 1.1, weight: 1}
  shieldbearer:
    traits: [enemy]
    values: {max_health: 6000, attack: 600, defence: 750, attack_time: 2.6s, move_speed: 0.75, weight: 3}
  crossbowman:
    traits: [enemy]
    values: {max_health: 1800, attack: 290, defence: 100, attack_time: 2.4s, move_speed: 0.9, weight: 1,
             reach: 1.9, fires: enemy_shot}
  hexer:
    doc: Its bolts fill the burn gauge.
    traits: [enemy, elemental_touch]
    values: {max_health: 2400, attack: 260, defence: 60, resistance: 50, attack_time: 3.5s, move_speed: 0.8,
             weight: 1, reach: 2, attack_kind: arts, fires: enemy_shot}
  surgeon:
    traits: [enemy]
    values: {max_health: 2800, attack: 350, defence: 100, resistance: 30, attack_time: 3s, move_speed: 0.9,
             weight: 1, reach: 2, heals: true}
  glider:
    traits: [enemy]
    values: {max_health: 1200, defence: 50, flying: true, holds_fire: true}
  gunship:
    traits: [enemy]
    values: {max_health: 2600, attack: 240, defence: 80, attack_time: 3s, move_speed: 0.8, weight: 2,
             flying: true, reach: 2, fires: enemy_shot}
  prowler:
    traits: [enemy]
    values: {max_health: 2300, attack: 420, defence: 130, attack_time: 2s, move_speed: 1.2, stealthed: true}
  brood:
    traits: [enemy, splitting]
    values: {max_health: 3200, attack: 280, attack_time: 2s, move_speed: 0.8, weight: 2, splits_into: crawler}
  bannerman:
    traits: [enemy, rallying]
    values: {max_health: 4000, attack: 300, defence: 150, attack_time: 2.5s, weight: 2, taunt_level: 1}
  warden:
    traits: [enemy, warded]
    values: {max_health: 4200, attack: 480, defence: 250, resistance: 20, attack_time: 2.2s, move_speed: 0.9,
             weight: 2}
  pack_mule:
    doc: It carries a bounty, and nobody minds if it gets away.
    traits: [enemy, harmless]
    values: {max_health: 3500, move_speed: 1.4, weight: 2, holds_fire: true, unblockable: true, life_cost: 0}
  trampler:
    doc: Its stomp stuns the allies around it.
    traits: [enemy]
    values: {max_health: 7000, attack: 520, defence: 300, attack_time: 3s, move_speed: 0.7, weight: 4,
             skill_kinds: [stomp]}
  colossus:
    traits: [enemy, leader]
    values: {max_health: 40000, attack: 1200, defence: 500, resistance: 30, attack_time: 4s, move_speed: 0.4,
             weight: 6, block_cost: 2, life_cost: 3, splash_radius: 1, splash_scale: 50%, gauge_resistance: 20%,
             immunities: [stun, sleep, freeze, levitate, fear]}
