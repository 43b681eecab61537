"""From a formula's text to checked operations. Python only parses the text; it never runs it."""

import ast
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from timesim.engine.batch import Array
from timesim.engine.formulas import arithmetic
from timesim.engine.formulas.arithmetic import Formula, Operation, Others, whole
from timesim.engine.formulas.names import Name, Sight
from timesim.errors import InputError, nearest, shown, suggest
from timesim.language import numeral, say, say_number

MAX_LENGTH = 1000
BUILT_IN = ("min", "max", "abs")

_Work = Callable[..., Array]
_ARITHMETIC: dict[type, _Work] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: arithmetic.multiply,
    ast.FloorDiv: arithmetic.floor_divide,
    ast.Mod: arithmetic.remainder,
}
#: A game's or a user's own name comes before these.
OF_OTHERS: dict[str, _Work] = {
    "max_others": np.maximum,
    "min_others": np.minimum,
    "sum_others": arithmetic.total,
}
_COMPARISONS: dict[type, _Work] = {
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
#: A formula may have several lines, and quotes as a word processor sets them.
_PLAIN = str.maketrans("\n\r\t\f\xa0‘’“”−", "     ''\"\"-")
_STRAY_SIGNS = re.compile(r"""'[^']*'|"[^"]*"|[=!<>]=|([=#])""")


@dataclass(frozen=True)
class _Value:
    """The result of an operation: a number, a truth value, or an index into `words`."""

    index: int
    truth: bool = False
    words: tuple[str, ...] = ()
    quoted: bool = False


def parse(text: str, names: Mapping[str, Name], unseen: Mapping[str, Name]) -> Formula:
    """`names` are those that the formula may read, and `unseen` the game's others."""
    if len(text) > MAX_LENGTH:
        raise InputError(say("is longer than the limit of {n} characters.", n=numeral(MAX_LENGTH)))
    if not text.strip():
        raise InputError(say("is empty. Write a number or a formula."))
    parser = _Parser(text, names, unseen)
    return parser.formula(parser.tree())


class _Parser:
    def __init__(
        self, text: str, names: Mapping[str, Name], unseen: Mapping[str, Name], within: str = ""
    ) -> None:
        """`within` is the function of other players whose argument it reads."""
        self._text, self._names, self._unseen, self._within = text, names, unseen, within
        self._source = text.translate(_PLAIN).lstrip()
        self._operations: list[Operation] = []
        self._read: set[str | tuple[str, str]] = set()
        self._values: dict[ast.AST, _Value | InputError] = {}

    def formula(self, tree: ast.expr) -> Formula:
        nodes: list[ast.AST] = [tree]
        for node in nodes:
            if not (isinstance(node, ast.Call) and self._is_of_others(node.func)):
                nodes += ast.iter_child_nodes(node)
        # Operands come first, without recursion. A fault counts only once its node is used.
        for node in reversed(nodes):
            if isinstance(node, ast.expr):
                try:
                    self._values[node] = self._visit(node)
                except InputError as error:
                    self._values[node] = error.with_traceback(None)
        result = self._plain(tree)
        operations = tuple(self._operations[: result.index + 1])
        return Formula(self._text, operations, frozenset(self._read))

    def _is_of_others(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in OF_OTHERS and node.id not in self._unseen

    def tree(self) -> ast.expr:
        if odd := next((sign for sign in self._source if not sign.isprintable()), None):
            raise self._fault_at(self._source.index(odd), self._foreign(odd))
        for match in _STRAY_SIGNS.finditer(self._source):
            if match[1] == "#":
                raise self._fault_at(match.start(), self._foreign("#"))
            if match[1]:
                raise self._fault_at(match.start(), say("to compare, write == and not =."))
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self._source, mode="eval").body
        except SyntaxError as error:
            place = (error.offset or len(self._source) + 1) - 1
            raise self._fault_at(place, self._syntax(place)) from None
        except (RecursionError, MemoryError):
            raise self._fault_at(0, say("it is nested too deeply.")) from None

    def _syntax(self, place: int) -> str:
        source = self._source
        if source.count("'") % 2 or source.count('"') % 2:
            return say("a quote is not closed.")
        if source.count("(") != source.count(")") or source.count("[") != source.count("]"):
            return say("the brackets do not pair up.")
        if len(re.findall(r"\bif\b", source)) > len(re.findall(r"\belse\b", source)):
            return say("each if needs an else, as in: 1 if trailing else 0.")
        if not source[place:].strip():
            return say("it ends too early.")
        return say("it cannot be read from here on.")

    def _foreign(self, part: str) -> str:
        return say("{part} has no place in a formula.", part=shown(part))

    def _fault_at(self, place: int, cause: str) -> InputError:
        about = {"formula": shown(self._text), "cause": cause}
        number = place + len(self._text) - len(self._source) + 1
        return InputError(say("in {formula}, at character {n}: {cause}", n=number, **about))

    def _place(self, offset: int | None) -> int:
        """Python counts bytes."""
        return len(self._source.encode()[:offset].decode())

    def _fault(self, node: ast.expr, cause: str) -> InputError:
        return self._fault_at(self._place(node.col_offset), cause)

    def _written(self, node: ast.expr) -> str:
        return self._source[self._place(node.col_offset) : self._place(node.end_col_offset)]

    # Operands, as the kind that an operation needs.

    def _do(self, work: _Work | str | Others, *operands: _Value, **kind: Any) -> _Value:
        self._operations.append(Operation(work, tuple(each.index for each in operands)))
        return _Value(len(self._operations) - 1, **kind)

    def _value(self, node: ast.expr) -> _Value:
        if isinstance(value := self._values[node], InputError):
            raise value.with_traceback(None)
        return value

    def _plain(self, node: ast.expr) -> _Value:
        """A number or a truth value."""
        if (value := self._value(node)).words:
            cause = say("{part} is a word, which can only be compared.", part=self._written(node))
            raise self._fault(node, cause)
        return value

    def _number(self, node: ast.expr) -> _Value:
        value = self._plain(node)
        return self._do(whole, value) if value.truth else value

    def _truth(self, node: ast.expr) -> _Value:
        value = self._plain(node)
        return value if value.truth else self._do(partial(np.not_equal, 0), value, truth=True)

    def _word(self, node: ast.expr, words: Sequence[str], owner: str) -> _Value:
        """As an index into these words, or -1."""
        value = self._value(node)
        if not value.words or (value.quoted and value.words[0] not in words):
            written = value.words[0] if value.words else self._written(node)
            cause = say("{name} is never {word}.", name=owner, word=self._written(node))
            raise self._fault(node, f"{cause} {suggest(written, [w for w in words if w][:5000])}")
        return self._recoded(value, tuple(words))

    def _recoded(self, value: _Value, words: tuple[str, ...]) -> _Value:
        codes = {word: code for code, word in enumerate(words)}
        table = np.array([codes.get(word, -1) for word in value.words])
        return self._do(table.take, value, words=words)

    # The nodes.

    def _visit(self, node: ast.expr) -> _Value:
        match node:
            case ast.Constant(value=str(word)):
                return self._do(partial(whole, 0), words=(word,), quoted=True)
            case ast.Constant(value=int(number)):
                return self._do(partial(whole, int(number)))
            case ast.Constant(value=float()):
                raise self._fault(node, say("formulas use whole numbers only."))
            case ast.Name():
                return self._name(node)
            case ast.Call():
                return self._call(node)
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.UnaryOp(op=ast.Not()):
                return self._do(np.logical_not, self._truth(node.operand), truth=True)
            case ast.UnaryOp(op=ast.USub()):
                return self._do(np.negative, self._number(node.operand))
            case ast.UnaryOp(op=ast.UAdd()):
                return self._number(node.operand)
            case ast.BoolOp():
                work = np.logical_and if isinstance(node.op, ast.And) else np.logical_or
                return self._fold(work, [self._truth(each) for each in node.values], truth=True)
            case ast.Compare():
                pairs = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
                links = [self._compare(sign, *pair) for sign, pair in pairs]
                return self._fold(np.logical_and, links, truth=True)
            case ast.IfExp():
                return self._choice(node)
            case ast.List() | ast.Tuple() | ast.Set():
                raise self._fault(node, say("a list can only follow in or not in."))
        raise self._fault(node, self._foreign(self._written(node)))

    def _fold(self, work: _Work, values: list[_Value], truth: bool = False) -> _Value:
        return reduce(lambda a, b: self._do(work, a, b, truth=truth), values)

    def _known(self, node: ast.Name) -> Name:
        if node.id in self._names:
            return self._names[node.id]
        if node.id in self._unseen:
            cause = say("this parameter cannot see {name}.", name=shown(node.id))
            if self._within:
                about = {"function": self._within, "name": shown(node.id)}
                cause = say("{function} cannot see {name} of the other players.", **about)
            raise self._fault(node, f"{cause} {suggest('', self._names)}")
        known = [*self._names, *BUILT_IN, *OF_OTHERS, "True", "False"]
        hint = suggest(node.id, known)
        if not nearest(node.id, known, 0.85):
            for name in self._names.values():
                if node.id in (word for words in (name.words, *name.takes) for word in words):
                    hint = say("A word needs quotes: {word}.", word=repr(node.id))
        raise self._fault(node, f"{say('unknown name {name}.', name=shown(node.id))} {hint}")

    def _name(self, node: ast.Name) -> _Value:
        lower = self._unseen.get(node.id.lower())
        if node.id not in self._unseen and lower and lower.any_case:
            node.id = node.id.lower()
        if node.id in BUILT_IN or self._is_of_others(node) or (name := self._known(node)).takes:
            cause = say("{name} needs brackets, with what it works on.", name=node.id)
            raise self._fault(node, cause)
        self._read.add(node.id)
        return self._do(node.id, words=name.words)

    def _call(self, node: ast.Call) -> _Value:
        if not isinstance(node.func, ast.Name) or node.keywords:
            raise self._fault(node, self._foreign(self._written(node)))
        called, given = node.func.id, node.args
        if called in ("min", "max"):
            if len(given) < 2:
                raise self._fault(node, say("{name} takes two numbers or more.", name=called))
            work = np.minimum if called == "min" else np.maximum
            return self._fold(work, [self._number(each) for each in given])
        of_others = self._is_of_others(node.func)
        takes = ((),) if called == "abs" or of_others else self._known(node.func).takes
        if not takes:
            raise self._fault(node, say("{name} takes no brackets.", name=called))
        if len(given) != len(takes):
            cause = say_number(
                "{name} takes {n} value.", "{name} takes {n} values.", len(takes), name=called
            )
            raise self._fault(node, cause)
        if called == "abs":
            return self._do(np.abs, self._number(given[0]))
        if of_others and all(name.sight == Sight.START for name in self._names.values()):
            raise self._fault(node, say("this parameter cannot see {name}.", name=shown(called)))
        if of_others:
            public = {
                word: name
                for word, name in self._names.items()
                if name.sight < Sight.MOVE and not name.secret and word != "usual"
            }
            inner = _Parser(self._text, public, self._unseen, called).formula(given[0])
            self._read |= inner.names
            return self._do(Others(inner, OF_OTHERS[called]))
        owner = say("what {name} takes", name=called)
        words = [self._word(each, words, owner) for each, words in zip(given, takes, strict=True)]
        self._read |= {called, *((called, w) for each in given for w in self._value(each).words)}
        return self._do(called, *words)

    def _arithmetic(self, node: ast.BinOp) -> _Value:
        left = self._number(node.left)
        if work := _ARITHMETIC.get(type(node.op)):
            return self._do(work, left, self._number(node.right))
        after = self._place(node.left.end_col_offset)
        sign = self._source[after : self._place(node.right.col_offset)].strip("() ")
        cause = self._foreign(sign)
        if isinstance(node.op, ast.Div):
            cause = say("formulas use whole numbers only, so divide with // and not /.")
        raise self._fault_at(self._source.index(sign, after), cause)

    def _compare(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> _Value:
        if isinstance(sign, ast.In | ast.NotIn):
            self._value(left)
            if not isinstance(right, ast.List | ast.Tuple | ast.Set):
                raise self._fault(right, say("in needs a written-out list, such as [1, 2]."))
            found = [self._compare(ast.Eq(), left, each) for each in right.elts]
            nothing = self._do(partial(np.zeros, 1, bool), truth=True)
            among = self._fold(np.logical_or, found or [nothing], truth=True)
            if isinstance(sign, ast.In):
                return among
            return self._do(np.logical_not, among, truth=True)
        if not (work := _COMPARISONS.get(type(sign))):
            raise self._fault(right, say("to compare, write == or !=."))
        one, other = self._value(left), self._value(right)
        if not isinstance(sign, ast.Eq | ast.NotEq) or not (one.words or other.words):
            return self._do(work, self._number(left), self._number(right), truth=True)
        if one.quoted and other.quoted:
            return self._do(work, one, self._recoded(other, one.words), truth=True)
        if one.quoted or not (one.words or other.quoted):
            one, left, right = other, right, left
        if not one.words:
            raise self._fault(
                left, say("{part} is a number, not a word.", part=self._written(left))
            )
        return self._do(work, one, self._word(right, one.words, self._written(left)), truth=True)

    def _choice(self, node: ast.IfExp) -> _Value:
        first = self._value(node.body)
        test = self._truth(node.test)
        second = self._value(node.orelse)
        if first.words and second.words:
            words = tuple(dict.fromkeys(first.words + second.words))
            options = (self._recoded(each, words) for each in (first, second))
            return self._do(np.where, test, *options, words=words)
        return self._do(np.where, test, self._number(node.body), self._number(node.orelse))
