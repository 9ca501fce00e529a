# The kinds of tree. The trait that they share is in orchard.hoyle.
object_defs:
  apple:
    traits: [tree]
    props:
      vigour: {value: 12}
  cherry:
    traits: [tree]
    props:
      vigour: {value: 24}
