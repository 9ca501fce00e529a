"""The checked program: every name resolved, every expression typed, traits mixed in and sugar lowered.

Nodes are equal only to themselves. A member of a trait is one node, shared by all its types. The full
name of a pack's declaration is `pack.name`; a program's own is its plain name. A made-up member's name
holds a space.
"""

from hoyle.ir.declarations import *
from hoyle.ir.expressions import *
from hoyle.ir.statements import *
from hoyle.ir.types import *
