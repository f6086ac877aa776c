package ssharp

import "strconv"

// topStatement leaves functions at the top level, so that they can be called before their definition.
func (t *translator) topStatement() {
	defer t.restoreDepth(t.depth)
	if !t.descend() {
		return
	}
	switch t.peek().text {
	case "function":
		t.statement()
	case "using":
		t.usingHeader()
		t.topStatement()
	case "{":
		t.next()
		for t.until("}") {
			t.topStatement()
		}
	default:
		t.write("$statement: if ($running) ")
		t.braced()
	}
}

func (t *translator) usingHeader() {
	t.next()
	t.expect("(")
	t.expect("ScriptAPI")
	t.expect(")")
}

func (t *translator) braced() {
	t.write("{")
	t.statement()
	t.write("}")
}

func (t *translator) statement() {
	defer t.restoreDepth(t.depth)
	if !t.descend() {
		return
	}
	t.catchUp()
	switch t.peek().text {
	case ";":
		t.next()
	case "{": // a block has no variables of its own
		t.next()
		for t.until("}") {
			t.statement()
		}
	case "using":
		t.usingHeader()
		t.statement()
	case "function":
		t.function()
	case "if":
		t.ifStatement()
	case "while":
		t.next()
		t.write("while (", t.condition(), ")")
		t.braced()
	case "for":
		t.forStatement()
	case "foreach":
		t.foreachStatement()
	case "switch":
		t.switchStatement()
	case "return":
		t.returnStatement()
	case "break", "continue":
		t.write(t.next().text)
		t.endStatement()
	default:
		t.write(t.expression())
		t.endStatement()
	}
}

// endStatement lets the last statement of a block or line go without its semicolon.
func (t *translator) endStatement() {
	t.write(";")
	if next := t.peek(); next.text != "}" && next.kind != endOfFile && next.line == t.line {
		t.expect(";")
		return
	}
	t.accept(";")
}

func (t *translator) condition() string {
	t.expect("(")
	condition := t.expression()
	t.expect(")")
	return "$test(" + condition + ")"
}

func (t *translator) function() {
	t.next()
	t.write("function ", functionName(t.name()), "($caller, ...$arguments) { const $ = Object.create($caller);")
	t.expect("(")
	for i, parameter := range t.list(")", t.name) {
		t.write("$[", quote(parameter), "] = $arguments[", strconv.Itoa(i), "];")
	}
	wasInFunction, wasOuter := t.inFunction, t.outer
	t.inFunction, t.outer = true, nil
	if t.accept("global") {
		t.expect("(")
		t.outer = t.list(")", t.name)
	}
	t.statement()
	t.write("}")
	t.inFunction, t.outer = wasInFunction, wasOuter
}

func (t *translator) ifStatement() {
	t.next()
	t.write("if (", t.condition(), ")")
	t.braced()
	if t.accept("else") {
		t.write("else")
		t.braced()
	}
}

func (t *translator) forStatement() {
	t.next()
	t.expect("(")
	part := func(closing, empty string) string {
		if t.accept(closing) {
			return empty
		}
		expression := t.expression()
		t.expect(closing)
		return expression
	}
	t.write("for (", part(";", ""), "; $test(", part(";", "true"), ");", part(")", ""), ")")
	t.braced()
}

func (t *translator) foreachStatement() {
	t.next()
	t.expect("(")
	t.accept("var")
	variable := t.variable(t.name())
	t.expect("in")
	t.write("for (", variable.target, " of ", t.expression(), ")")
	t.expect(")")
	t.braced()
}

// switchStatement ends each case at the next one: S# has no fall-through.
func (t *translator) switchStatement() {
	t.next()
	t.expect("(")
	t.write("{ const $value = ", t.expression(), "; switch (true) {")
	t.expect(")")
	t.expect("{")
	hasDefault := false
	for t.until("}") {
		t.catchUp()
		if hasDefault && t.peek().text == "default" {
			t.fail(`the switch already has a "default"`)
		}
		if t.accept("default") {
			hasDefault = true
			t.write("default: {")
		} else {
			t.expect("case")
			t.write("case $equal($value, ", t.expression(), "): {")
		}
		t.expect(":")
		for !endsCase(t.peek()) {
			t.statement()
		}
		t.write("} break;")
	}
	t.write("}}")
}

func endsCase(next token) bool {
	return next.kind == endOfFile || next.text == "case" || next.text == "default" || next.text == "}"
}

func (t *translator) returnStatement() {
	t.next()
	result := "null"
	if next := t.peek(); next.text != ";" && next.text != "}" && next.kind != endOfFile {
		result = t.expression()
	}
	if t.inFunction {
		t.write("return ", result)
	} else {
		t.write(result, "; $running = false; break $statement")
	}
	t.endStatement()
}
