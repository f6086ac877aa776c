package gw2

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/textfile"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/wire"
)

const maxSchemaDepth = 8

var errIncomplete = errors.New("the schema is incomplete, so its messages cannot be split")

// Schemas is a parsed table of client messages.
type Schemas struct {
	Layouts []*wire.Layout
	// Skipped has an error for each line whose schema is incomplete.
	Skipped []error
}

// ParseSchemas loads a table of client messages, one JSON object a line:
//
//	{"opcode": 275, "schema": "01 04 11(04) 0B 02"}
//
// A schema that is marked "complete": false, or that lacks a size or a child, cannot
// be split and is skipped. One that equals the schema of a built-in message keeps that
// message's fields. The fields of the others have no known meaning, and so are private.
func ParseSchemas(r io.Reader) (Schemas, error) {
	var schemas Schemas
	lines := textfile.NewScanner(r)
	err := lines.Each(func(line []byte) error {
		rows, err := readSchema(line)
		if errors.Is(err, errIncomplete) {
			schemas.Skipped = append(schemas.Skipped, &textfile.LineError{Line: lines.Number, Err: err})
			return nil
		}
		schemas.Layouts = append(schemas.Layouts, rows...)
		return err
	})
	return schemas, err
}

// ReadSchemas returns the layouts of [ParseSchemas].
//
// Deprecated: use [ParseSchemas], which also says what it skipped.
func ReadSchemas(r io.Reader) ([]*wire.Layout, error) {
	schemas, err := ParseSchemas(r)
	return schemas.Layouts, err
}

var schemaToken = lazyregexp.New(`[()]|[^\s()]+`)

func tokensOf(schema string) []string {
	return schemaToken().FindAllString(strings.ToUpper(schema), -1)
}

func readSchema(line []byte) ([]*wire.Layout, error) {
	row := struct {
		Opcode   *uint16
		Schema   string
		Complete bool
	}{Complete: true}
	if err := json.Unmarshal(line, &row); err != nil {
		return nil, fmt.Errorf(`want one object a line, like {"opcode": 275, "schema": "01 04"}, `+
			`with a whole number up to 65535: %w`, err)
	}
	tokens := tokensOf(row.Schema)
	if row.Opcode == nil || len(tokens) == 0 || tokens[0] != "01" {
		return nil, errors.New(`want an "opcode", and a "schema" that starts with 01`)
	}
	if slices.Equal(tokens, tokensOf(builtIn[maple.Opcode(*row.Opcode)].schema)) {
		return exclusiveBuiltIn(maple.Opcode(*row.Opcode)), nil
	}
	if !row.Complete {
		return nil, errIncomplete
	}

	t := translator{tokens: tokens[1:]}
	fmt.Fprintf(&t.text, "C %d message\n", *row.Opcode)
	if err := t.fields(1); err != nil {
		return nil, err
	}
	if t.incomplete {
		return nil, errIncomplete
	}
	file, err := layout.Parse(schemaDriven, strings.NewReader(t.text.String()))
	if err != nil {
		return nil, err
	}
	rows := file.Layouts(Protocol)
	rows[0].Name, rows[0].Exclusive = fmt.Sprintf("CMSG_0x%04X", *row.Opcode), true
	return rows, nil
}

// exclusiveBuiltIn returns the layouts for a schema that equals the built-in one. None is needed, unless
// the opcode has further built-in forms: those would hide the samples that contradict the schema.
func exclusiveBuiltIn(opcode maple.Opcode) []*wire.Layout {
	forms := slices.DeleteFunc(Table().Layouts(), func(l *wire.Layout) bool { return l.Opcode != opcode })
	if len(forms) < 2 {
		return nil
	}
	spec := forms[0].Spec
	spec.Exclusive = true
	return []*wire.Layout{forms[0].WithSpec(spec)}
}

// translator writes a schema in the language of layout files.
type translator struct {
	tokens     []string
	text       strings.Builder
	count      int
	incomplete bool
}

// plainCodes are the lines for the codes that have no child; $ is the field's name.
var plainCodes = map[string][]string{
	"00": {}, "18": {},
	"02": {"u8 $"}, "03": {"u16 $"}, "04": {"varint $"}, "05": {"u64 $"}, "1A": {"u64 $"},
	"06": {"f32 $"}, "17": {"u32 $"}, "19": {"u32 $"},
	"07": {"f32[2] $"}, "08": {"f32[3] $"}, "09": {"f32[4] $"}, "0A": {"f32[3] $", "varint $_a"},
	"0B": {"bytes[16] $"}, "0C": {"bytes[28] $"}, "0D": {"wcstr $"}, "0E": {"cstr $"},
	"14": {"u8 $_size", "bytes[$_size] $"}, "15": {"u16 $_size", "bytes[$_size] $"},
}

// parentCodes are the lines that come before a child schema.
var parentCodes = map[string][]string{
	"0F": {"u8 has_$", "if has_$ != 0:"},
	"11": {"u8 $_count", "repeat $_count as $:"},
	"12": {"u16 $_count", "repeat $_count as $:"},
	"10": {}, // its count is not in the schema's text
}

func (t *translator) next() string {
	if len(t.tokens) == 0 {
		return ""
	}
	token := t.tokens[0]
	t.tokens = t.tokens[1:]
	return token
}

func (t *translator) fields(depth int) error {
	if depth > maxSchemaDepth {
		return fmt.Errorf("the schema nests deeper than the limit of %d", maxSchemaDepth)
	}
	for {
		code := t.next()
		lines, plain := plainCodes[code]
		head, parent := parentCodes[code]
		switch {
		case code == "" && depth == 1, code == ")" && depth > 1:
			return nil
		case code == "", code == ")":
			return errors.New("the schema's brackets do not match")
		case code == "13": // the size of this field is not in the schema's text
			t.incomplete = true
		case plain:
			t.write(depth, lines, true)
		case !parent:
			return fmt.Errorf("%.8q is not a type code", code)
		case t.next() != "(":
			return fmt.Errorf("code %s needs a child schema in brackets", code)
		default:
			t.write(depth, head, false)
			before := t.text.Len()
			if err := t.fields(depth + 1); err != nil {
				return err
			}
			t.incomplete = t.incomplete || len(head) == 0 || t.text.Len() == before
		}
	}
}

func (t *translator) write(depth int, lines []string, values bool) {
	t.count++
	for _, line := range lines {
		if values && !strings.HasSuffix(line, "_size") {
			line += " private"
		}
		fmt.Fprintln(&t.text, strings.Repeat("  ", depth)+strings.ReplaceAll(line, "$", fmt.Sprint("field_", t.count)))
	}
}
