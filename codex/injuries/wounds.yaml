# The kinds of wound. Severity is the quarter hours that one takes to heal untreated.
# Among open wounds, more pain means a longer stay; joints and bones outlast them all.

object_defs:
  bite:
    doc: Shallow tooth marks.
    traits: [open_wound]
    values: {full_severity: 360, pain: 40, blood_loss: 10}

  laceration:
    doc: Skin torn by an edge.
    traits: [open_wound]
    values: {full_severity: 480, pain: 50, blood_loss: 15}

  snare_cut:
    doc: A laceration from a noose, as deep as the noose happened to catch.
    traits: [open_wound]
    values: {least_severity: 240, full_severity: 480, pain: 50, blood_loss: 15}

  gore:
    doc: The work of a horn or a tusk.
    traits: [open_wound]
    values: {full_severity: 720, pain: 60, blood_loss: 150}

  puncture:
    doc: A deep stab, which bleeds the hardest of all.
    traits: [open_wound]
    values: {full_severity: 720, pain: 60, blood_loss: 250}

  bruise:
    doc: A blow that left the skin whole.
    traits: [wound]
    values: {least_severity: 120, full_severity: 240, pain: 30}

  sprain:
    doc: A wrenched joint. It hurts little and lasts long.
    traits: [wound]
    values: {full_severity: 960, pain: 40}

  fracture:
    doc: A broken bone, wherever it is. Keep it rare, for heavy traps and large beasts.
    traits: [disabling_wound]
    values: {least_severity: 1008, full_severity: 1344, pain: 85, burden: 18000, splinted_burden: 9000}
