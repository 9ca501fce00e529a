# Bodies that are ready to spawn. A game will mostly mix the traits into types of its own.

object_defs:
  person:
    doc: Someone whose food and drink are taken for granted.
    traits: [carrier, adaptive_immunity]

  castaway:
    doc: A person who must also drink.
    traits: [carrier, adaptive_immunity, drinker]

  animal:
    doc: It carries nothing, and its immunity is fixed. Give it a `blood_volume` to fit its size.
    traits: [body]
