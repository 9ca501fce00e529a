"""Spells a timer, `when` or `once` handler on one line, whatever its layout, comments or kind of file.

Saves hold these words, so a spelling is part of their format: add to it, and change none.
"""

import json
import re

from hoyle.numbers import show_duration, show_number
from hoyle.syntax import nodes as n

# `$field` is a part of the node, and what stands in `<…>` is left out with a part that is missing.
SPELLINGS: dict[type, str] = {
    n.Ident: "$text",
    n.Name: "$text",
    n.Word: "$text",
    n.Dice: "$value",
    n.Role: "$name",
    n.Nothing: "none",
    n.Ref: "<$pack.>$name",
    n.NamedType: "$ref",
    n.ListType: "[$item]",
    n.MapType: "[$key: $value]",
    n.TypeType: "type< $bound>",
    n.Member: "$target.$name",
    n.Subscript: "$target[$key]",
    n.Argument: "<$label: >$value",
    n.Call: "$callee($arguments)",
    n.Unary: "$op $operand",
    n.Binary: "$left $op $right",
    n.Is: "$subject $mode $what",
    n.Has: "$subject has $what",
    n.Conditional: "$then if $test else $otherwise",
    n.ListOf: "[$items]",
    n.MapOf: "[$entries]",
    n.Order: "$key< desc$descending>",
    n.Query: "[$item for $name in $source< where $where>< order by $order>< take $take>]",
    n.Share: "$share of $memory match $test< after $least>",
    n.Spawn: "spawn $what<($arguments)>< into $into>",
    n.Copy: "spawn copy of $original< into $into>",
    n.Emit: "emit $event($arguments)",
    n.Try: "try $attempt",
    n.Assign: "$target $op $value",
    n.Evaluate: "$value",
    n.If: "if $test $then< else $otherwise>",
    n.For: "for $name in $source< where $where> $body",
    n.Repeat: "repeat $count $body",
    n.Jump: "$word",
    n.Settle: "settle",
    n.Return: "return< $value>",
    n.Branch: "$weight => $body",
    n.Pick: "pick { $branches }",
    n.Require: "require $test< else $reason>",
    n.Move: "$verb $what into $into< at $at>",
    n.Shuffle: "shuffle $slot",
    n.Destroy: "destroy $what",
    n.Become: "become $what< for $subject>",
    n.Transfer: "transfer $amount from $source to $target< as $arriving>",
    n.Do: "do $subject.$name< with $instrument>< by $agent>",
    n.Signal: "signal $name",
    n.Apply: "apply $what<($arguments)> to $target< for $duration>< for $turns turns>< from $source>",
    n.Remove: "remove $what from $target",
    n.Grant: "grant $what to $target",
    n.Remember: "remember $memory($arguments)",
    n.Hearing: "$event<($filters)>< priority $priority>< when $when>",
    n.Handler: "once on $hearing< as $name> $body",
    n.When: "when $test $body",
    n.Let: "let $name<: $type> = $value",
    n.Timer: "after $delay $body",
    n.Activate: "activate $skill",
    n.Answer: "answer $decision with $value",
}

_OPTIONAL = re.compile(r"<([^>$]*\$(\w+)[^>]*)>")
_FIELD = re.compile(r"\$(\w+)")
_OPERATIONS = (n.Binary, n.Is, n.Has, n.Conditional)


def _doubled(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def words_of(node: object) -> str:
    """What no such block may hold, such as `wait` or a line with a mistake, is `?`."""
    spelling = SPELLINGS.get(type(node), "?")
    match node:
        case str():
            return node
        case bool():
            return ""
        case tuple():
            parts = (": ".join(map(words_of, x)) if isinstance(x, tuple) else words_of(x) for x in node)
            return ", ".join(parts)
        case n.Block():
            return f"{{ {'; '.join(map(words_of, node.statements))} }}"
        case n.Duration(ticks=False):
            return show_duration(node.value)
        case n.Number() | n.Duration():
            return show_number(node.value) + " ticks" * isinstance(node, n.Duration)
        case n.Template(head, holes):
            parts = (
                f"{{{words_of(hole.value)}{':%' * hole.percent}}}{_doubled(hole.after)}" for hole in holes
            )
            return "$" + json.dumps(_doubled(head) + "".join(parts), ensure_ascii=False)
        case n.Text() | n.Bool():
            return json.dumps(node.value, ensure_ascii=False)
        case n.Let(mutable=True):
            spelling = spelling.replace("let", "var")
        case n.Timer(repeats=True):
            spelling = spelling.replace("after", "every")
        case n.Do(starts=True):
            spelling = spelling.replace("do", "start")
        case n.Ref(negated=True):
            spelling = f"not {spelling}"
        case n.Activate(on=False):
            spelling = f"de{spelling}"

    def field(found: re.Match[str]) -> str:
        part = getattr(node, found[1])
        bracketed = isinstance(part, _OPERATIONS) and isinstance(node, (*_OPERATIONS, n.Unary, n.Member))
        return f"({words_of(part)})" if bracketed else words_of(part)

    return _FIELD.sub(field, _OPTIONAL.sub(lambda found: found[1] * bool(getattr(node, found[2])), spelling))
