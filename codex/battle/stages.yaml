# The stages. A map's last line is row `first_row`, and tiles.hoyle says what its glyphs mean.
# A normal field is rows 9 to 12 up to column 10, a unite field all of those rows, and a boss field rows 0 to 5.

consts:
  causeway:
    doc: Two lanes that meet before the goal, and forty enemies. It is for a normal field.
    type: stage_plan
    value:
      map:
        - "###......_S##########"
        - "###.++.++############"
        - "##+.+++++############"
        - "#G_......_S##########"
      first_row: 9
      time_limit: 150s
      routes:
        - {start: [9, 10], legs: [{to: [9, 1]}]}
        - {start: [12, 10], legs: [{to: [9, 1]}]}
        - {start: [12, 10], legs: [{to: [11, 6]}, {to: [9, 1]}], airborne: true}
      waves:
        - {kind: crawler, time: 1s, route: 0, count: 6, interval: 1.5s}
        - {kind: hound, time: 4s, route: 1, count: 5, interval: 2s}
        - {kind: soldier, time: 10s, route: 0, count: 6, interval: 3s}
        - {kind: crossbowman, time: 14s, route: 1, count: 4, interval: 4s}
        - {kind: glider, time: 18s, route: 2, count: 4, interval: 3s}
        - {kind: bannerman, time: 24s, route: 0}
        - {kind: shieldbearer, time: 26s, route: 0, count: 2, interval: 9s}
        - {kind: hexer, time: 28s, route: 1, count: 2, interval: 6s}
        - {kind: surgeon, time: 30s, route: 0}
        - {kind: prowler, time: 32s, route: 1, count: 3, interval: 3s}
        - {kind: gunship, time: 36s, route: 2, count: 2, interval: 5s}
        - {kind: warden, time: 38s, route: 1, count: 2, interval: 5s}
        - {kind: hound, time: 44s, route: 0, count: 2, interval: 1s}

  fen:
    doc: Mire, a pool, and hounds that are sturdier and slower than usual. It is for a normal field.
    type: stage_plan
    value:
      map:
        - "###..~~.._S"
        - "##+.+oo+.##"
        - "##+.+oo+.##"
        - "#G_..~~.._S"
      first_row: 9
      time_limit: 120s
      legend:
        "~": {terrain: mire, zone: mire}
        "o": {terrain: pool, build: for_nobody, pass: open_to_flyers}
      enemy_stats:
        hound: {max_health: 2000, move_speed: 1.4}
      routes:
        - {start: [9, 10], legs: [{to: [9, 1]}]}
        - {start: [12, 10], legs: [{to: [9, 1]}]}
      waves:
        - {kind: hound, time: 1s, route: 0, count: 6, interval: 3s}
        - {kind: soldier, time: 6s, route: 1, count: 4, interval: 4s}
        - {kind: trampler, time: 20s, route: 0, count: 2, interval: 10s}

  quarry:
    doc: Crates, a platform and a tunnel, for two players on a unite field.
    type: stage_plan
    value:
      map:
        - "##+......._........_S"
        - "##+.+=.+.+_.+=.+.+###"
        - "##+.......+........_S"
        - "#G_...+..._...+...###"
      first_row: 9
      time_limit: 180s
      crates: [[10, 6], [12, 7], [10, 14]]
      routes:
        - {start: [10, 20], legs: [{to: [9, 1]}]}
        - {start: [12, 20], legs: [{to: [12, 10]}, {wait: 3s}, {to: [9, 1]}]}
        - {start: [12, 20], legs: [{to: [12, 17]}, {vanish: true}, {wait: 4s}, {appear: [9, 10]}, {to: [9, 1]}]}
        - {start: [10, 20], legs: [{to: [12, 12]}, {to: [9, 1]}], airborne: true}
      waves:
        - {kind: hound, time: 1s, route: 0, count: 4, interval: 2s}
        - {kind: soldier, time: 3s, route: 1, count: 4, interval: 3s}
        - {kind: prowler, time: 6s, route: 2, count: 3, interval: 4s}
        - {kind: brood, time: 10s, route: 0, count: 3, interval: 6s}
        - {kind: pack_mule, time: 15s, route: 1, role: bounty, bounty: 3}
        - {kind: gunship, time: 20s, route: 3, count: 3, interval: 4s}
        - {kind: shieldbearer, time: 25s, route: 2, count: 2, interval: 5s, scaling: {health: 120%}}
        - {kind: hexer, time: 28s, route: 0, count: 2, interval: 3s}

  throne_room:
    doc: A colossus and its escort, for a boss or hidden field. The right-hand player's board is mirrored.
    type: stage_plan
    value:
      map:
        - "##+......_S_......+##"
        - "##+.++.+._#_.+.++.+##"
        - "##+.++.+._S_.+.++.+##"
        - "#G_......_#_......_G#"
      first_row: 2
      routes:
        - {start: [3, 10], legs: [{to: [2, 8]}, {wait: 10s}, {to: [2, 1]}]}
        - {start: [5, 10], legs: [{to: [2, 1]}]}
        - {start: [5, 10], legs: [{to: [2, 19]}]}
      waves:
        - {kind: colossus, time: 2s, route: 0, role: boss}
        - {kind: warden, time: 3s, route: 0, count: 2, interval: 2s, role: escort}
        - {kind: soldier, time: 5s, route: 1, count: 5, interval: 6s}
        - {kind: soldier, time: 5s, route: 2, count: 5, interval: 6s}
        - {kind: crossbowman, time: 12s, route: 2, count: 3, interval: 8s}
        - {kind: crawler, time: 15s, route: 0, count: 4, interval: 5s, role: part}
