package ssharp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// levels lists the binary operators, from the one that binds least.
var levels = [][]string{
	{"||"}, {"&&"}, {"|"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">=", "is"}, {"+", "-"}, {"*", "/", "%"}, {"^"},
}

var typeNames = []string{
	"sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "float", "double", "bool", "string",
}

// An operand is the JavaScript that reads a value and, if it can be assigned, that which stands left of "=".
type operand struct{ value, target string }

func (t *translator) variable(name string) operand {
	owner := "$"
	if slices.Contains(t.outer, name) {
		owner = "$owner($caller, " + quote(name) + ")"
	}
	return operand{"$get($, " + quote(name) + ")", owner + "[" + quote(name) + "]"}
}

func (t *translator) expression() string {
	defer t.restoreDepth(t.depth)
	if !t.descend() {
		return ""
	}
	if t.peek().text == "var" && t.ahead(1).kind == word && t.ahead(2).text != "=" {
		t.next()
		return "(" + t.variable(t.name()).target + " = null)"
	}
	t.accept("var")
	left := t.binary(0)
	switch operator := t.peek().text; operator {
	case "=":
		t.next()
		return t.assign(left, t.expression())
	case "+=", "-=", "*=", "/=":
		t.next()
		return t.assign(left, operate(operator[:1], t.reread(left), t.expression()))
	default:
		return left.value
	}
}

func (t *translator) assign(to operand, value string) string {
	if to.target == "" {
		t.fail("only a variable or an element of an array can be assigned")
	}
	if t.err != nil {
		return "" // or nested assignments would double the code at each level
	}
	return "(" + to.target + " = " + value + ")"
}

// reread is for an operand that is both read and assigned, so its code runs twice.
func (t *translator) reread(o operand) string {
	if strings.Contains(o.target, " = ") || strings.Contains(o.target, "$builtIn") {
		t.fail("put the index in a variable first, since it calls a function or changes a variable")
	}
	return o.value
}

func operate(operator, left, right string) string {
	switch operator {
	case "&&", "||":
		return "($test(" + left + ")" + operator + "$test(" + right + "))"
	default:
		return "$operators[" + quote(operator) + "](" + left + ", " + right + ")"
	}
}

func (t *translator) binary(level int) operand {
	if level == len(levels) {
		return t.unary()
	}
	defer t.restoreDepth(t.depth)
	left := t.binary(level + 1)
	for slices.Contains(levels[level], t.peek().text) && t.descend() {
		if operator := t.next().text; operator == "is" {
			left = operand{value: "$is(" + left.value + ", " + quote(t.name()) + ")"}
		} else {
			left = operand{value: operate(operator, left.value, t.binary(level+1).value)}
		}
	}
	return left
}

func (t *translator) unary() operand {
	defer t.restoreDepth(t.depth)
	if !t.descend() {
		return operand{}
	}
	switch first := t.peek().text; {
	case t.accept("!"):
		return operand{value: "(!$test(" + t.unary().value + "))"}
	case first == "-" || first == "+":
		t.next()
		return operand{value: operate(first, "0n", t.unary().value)}
	case first == "++" || first == "--":
		t.next()
		return operand{value: t.step(first, t.unary())}
	case first == "(" && slices.Contains(typeNames, t.ahead(1).text) && t.ahead(2).text == ")":
		t.next()
		to := t.name()
		t.next()
		return operand{value: "$cast(" + quote(to) + ", " + t.unary().value + ")"}
	default:
		return t.postfix(t.primary())
	}
}

// step returns the code of "++" or "--" before an operand.
func (t *translator) step(operator string, o operand) string {
	return t.assign(o, operate(operator[:1], t.reread(o), "1n"))
}

func (t *translator) postfix(o operand) operand {
	for t.descend() {
		switch operator := t.peek().text; {
		case operator == "++" || operator == "--":
			t.next()
			undo := map[string]string{"++": "-", "--": "+"}[operator]
			return operand{value: operate(undo, t.step(operator, o), "1n")}
		case t.accept("["):
			index := t.expression()
			t.expect("]")
			o = operand{"$element(" + o.value + ", " + index + ")", o.value + "[" + index + "]"}
		case t.accept("."):
			member := "$member(" + o.value + ", " + quote(t.name())
			if t.accept("(") {
				member += t.arguments()
			}
			o = operand{value: member + ")"}
		default:
			return o
		}
	}
	return o
}

// arguments reads up to the closing bracket, and puts a comma before each argument.
func (t *translator) arguments() string {
	return strings.Join(append([]string{""}, t.list(")", t.expression)...), ", ")
}

func (t *translator) primary() operand {
	switch first := t.peek(); {
	case first.kind == number:
		return operand{value: "(" + t.number() + ")"}
	case first.kind == text:
		return operand{value: t.text()}
	case first.text == "true" || first.text == "false" || first.text == "null":
		return operand{value: t.next().text}
	case first.kind == word:
		return t.named()
	case t.accept("("):
		inner := t.expression()
		t.expect(")")
		return operand{value: inner}
	case t.accept("["):
		return operand{value: "[" + strings.Join(t.list("]", t.expression), ", ") + "]"}
	default:
		t.fail("expected a value, found %s", first)
		return operand{}
	}
}

// named reads a variable or a call. A script's own function comes before that of ScriptAPI.
func (t *translator) named() operand {
	name := t.name()
	if name == "ScriptAPI" && t.accept(".") {
		function := "$builtIn(" + quote(t.name()) + ")"
		t.expect("(")
		return operand{value: function + "($" + t.arguments() + ")"}
	}
	if !t.accept("(") {
		return t.variable(name)
	}
	own := functionName(name)
	function := "(typeof " + own + ` == "function" ? ` + own + " : $builtIn(" + quote(name) + "))"
	return operand{value: function + "($" + t.arguments() + ")"}
}

// functionName writes each character outside ASCII as its number, since JavaScript does not allow
// every letter in a name.
func functionName(name string) string {
	escaped := []byte("$_")
	for _, r := range name {
		if r < utf8.RuneSelf {
			escaped = append(escaped, byte(r))
		} else {
			escaped = fmt.Appendf(escaped, "$%X$", r)
		}
	}
	return string(escaped)
}

// number returns a BigInt for an integer.
func (t *translator) number() string {
	literal := strings.ToLower(t.peek().text)
	digits, isHex := strings.CutPrefix(literal, "0x")
	base := 16
	if !isHex {
		digits, base = strings.TrimRight(digits, "dflmu"), 10
	}
	if !isHex && strings.ContainsAny(literal, ".edfm") {
		value, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			t.fail("the number is too large")
		}
		t.next()
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	value, err := strconv.ParseUint(digits, base, 64)
	if err != nil {
		t.fail("the number has more than 64 bits")
	}
	t.next()
	return strconv.FormatInt(int64(value), 10) + "n"
}

var unescape = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\0`, "\x00", `\\`, `\`, `\"`, `"`, `\'`, `'`)

func (t *translator) text() string {
	literal, isRaw := strings.CutPrefix(t.next().text, "@")
	content := literal[1 : len(literal)-1]
	if isRaw {
		return quote(strings.ReplaceAll(content, `""`, `"`))
	}
	return quote(unescape.Replace(content))
}

// quote returns a JavaScript string.
func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string cannot fail
	return string(quoted)
}
