"""The syntax tree, which text and YAML both become. Nodes compare equal whatever their places."""

from hoyle.syntax.nodes.declarations import *
from hoyle.syntax.nodes.expressions import *
from hoyle.syntax.nodes.members import *
from hoyle.syntax.nodes.statements import *
