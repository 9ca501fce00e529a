# Treatments, and the kinds of water.

object_defs:
  bandage:
    doc: A little help with everything. It doubles the speed of clotting, and keeps some dirt out.
    traits: [treatment]
    values: {weight: 60, pain_relief: 10, extra_healing: 0.4, extra_clotting: 25, infection_factor: 80%}

  splint:
    doc: Speeds healing the most, and halves the burden of a fracture.
    traits: [treatment]
    tags: [immobilizing]
    values: {weight: 400, pain_relief: 10, extra_healing: 0.6}

  tourniquet:
    doc: Stops the loss of blood outright, but the wound under it fouls faster.
    traits: [treatment]
    tags: [hemostatic]
    values: {weight: 100, infection_factor: 150%}

  fresh_water:
    traits: [liquid]
    tags: [cleansing, drinkable]

  boiled_water:
    doc: It washes no better than fresh water.
    traits: [liquid]
    tags: [cleansing, drinkable]

  sea_water:
    doc: Good for nothing here. If the sea could wash a wound, washing would be free.
    traits: [liquid]
