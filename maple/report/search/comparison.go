package search

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
)

// The keys that name something about the frame itself.
var (
	textKeys = map[string]func(*frame) string{
		"name":     (*frame).name,
		"sender":   func(f *frame) string { return f.Dir.Sender() },
		"category": func(f *frame) string { return cmp.Or(string(f.Category), "unknown") },
		"coverage": func(f *frame) string { return f.Coverage.String() },
	}
	numberKeys = map[string]func(*frame) float64{
		"opcode": func(f *frame) float64 { return float64(f.Opcode) },
		"stream": func(f *frame) float64 { return float64(f.Session.Info.Stream) },
		"frame":  func(f *frame) float64 { return float64(f.Index) },
		"time":   func(f *frame) float64 { return float64(f.elapsed.Microseconds()) / 1e6 },
		"size":   func(f *frame) float64 { return float64(len(f.Bytes)) },
	}
)

// orderings has, for each operator, the results of [cmp.Compare] that pass.
var orderings = map[string][]int{"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

var (
	keyPattern     = lazyregexp.New(`^\.?\w[\w.[\]]*$`)
	valuePattern   = lazyregexp.New(`(?:[^,"]|"[^"]*")+`)
	labelPattern   = lazyregexp.New(`(?s)^(.+)\((-?\d+)\)$`)
	indexPattern   = lazyregexp.New(`\[\d+\]`)
	namePattern    = lazyregexp.New(`[a-z_]\w*`)
	integerPattern = lazyregexp.New(`^(-?\d+|0x[\da-f]+)$`)
	decimalPattern = lazyregexp.New(`^-?\d+(\.\d+)?(e[+-]?\d+)?$`)
)

// A comparison is an operator with its values. Each value is there as text and as a number.
type comparison struct {
	ordering []int // nil for = and !=
	equal    bool
	texts    []string
	numbers  []number
}

func compares(key, operator, list string) (term, error) {
	if !keyPattern().MatchString(key) {
		return term{}, fmt.Errorf("a key must come before %s", operator)
	}
	numberIn, textIn := numberKeys[key], textKeys[key]
	c, err := parseComparison(operator, list, numberIn != nil)
	switch {
	case err != nil:
		return term{}, err
	case numberIn != nil:
		return term{inFrame: func(f *frame) bool { return c.test(number{float: numberIn(f)}, false) }}, nil
	case textIn != nil:
		return term{inFrame: func(f *frame) bool { return c.passes(textIn(f)) }}, nil
	case key == "event":
		return term{inEvent: func(e *event) bool { return c.passes(e.kind) }}, nil
	case key == "request":
		return term{inLink: c.passes}, nil
	default:
		return comparesFields(key, c), nil
	}
}

func parseComparison(operator, list string, needsNumbers bool) (*comparison, error) {
	c := &comparison{ordering: orderings[operator], equal: operator == "="}
	values := valuePattern().FindAllString(list, -1)
	switch {
	case strings.IndexAny(list, "!<=>") == 0:
		return nil, errors.New("the operators are = != < <= > >=")
	case len(values) == 0:
		return nil, errors.New("the value is missing")
	case c.ordering != nil && len(values) > 1:
		return nil, fmt.Errorf("%s takes one number", operator)
	}
	for _, value := range values {
		n := numberOf(value)
		if math.IsNaN(n.float) && (needsNumbers || c.ordering != nil) {
			return nil, fmt.Errorf("%.60s is not a number", unquoted(value))
		}
		c.texts, c.numbers = append(c.texts, unquoted(value)), append(c.numbers, n)
	}
	return c, nil
}

// passes tests a value as it is shown. A number with a label, such as snail(100100), is found by either part.
func (c *comparison) passes(value string) bool {
	whole := strings.ToLower(value)
	text, digits := whole, whole
	if strings.HasSuffix(whole, ")") {
		if parts := labelPattern().FindStringSubmatch(whole); parts != nil {
			text, digits = parts[1], parts[2]
		}
	}
	return c.test(numberOf(digits), slices.Contains(c.texts, whole) || slices.Contains(c.texts, unquoted(text)))
}

func (c *comparison) test(n number, textIsEqual bool) bool {
	if c.ordering != nil {
		order, ok := n.compare(c.numbers[0])
		return ok && slices.Contains(c.ordering, order)
	}
	return c.equal == (textIsEqual || slices.ContainsFunc(c.numbers, n.equals))
}

func comparesFields(key string, c *comparison) term {
	// "x" names start_x and path[2].x, and ".x" only the second.
	endings := []string{"." + key, "_" + key}
	if key[0] == '.' {
		endings = []string{key}
	}
	isNamed := func(path string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(path, ending) })
	}
	lastName := ""
	if names := namePattern().FindAllString(key, -1); names != nil {
		lastName = names[len(names)-1]
	}
	passes := func(f field) bool {
		path := strings.ToLower(f.path)
		return strings.Contains(path, lastName) &&
			(isNamed("."+path) || isNamed(indexPattern().ReplaceAllString("."+path, ""))) && c.passes(f.value)
	}
	return term{
		inFrame:      func(f *frame) bool { return slices.ContainsFunc(f.fields(), passes) },
		inEvent:      func(e *event) bool { return e.hasField(lastName, passes) },
		readsFields:  true,
		readsAliases: slices.ContainsFunc(c.texts, func(text string) bool { return strings.Contains(text, ":") }),
	}
}

// A number is NaN if it was read from other text.
type number struct {
	float float64
	exact *big.Float // of an integer that float may have rounded
}

// numberOf reads decimal or 0x hex, and keeps every digit of an integer.
func numberOf(text string) number {
	const exactDigits = 15
	switch {
	case text == "" || text[0] != '-' && (text[0] < '0' || text[0] > '9'):
	case (len(text) > exactDigits || strings.HasPrefix(text, "0x")) && integerPattern().MatchString(text):
		base := 10
		if strings.HasPrefix(text, "0x") {
			base = 0
		}
		integer, _ := new(big.Int).SetString(text, base) // the pattern has checked it
		exact := new(big.Float).SetInt(integer)
		float, accuracy := exact.Float64()
		if accuracy == big.Exact {
			exact = nil
		}
		return number{float, exact}
	case decimalPattern().MatchString(text):
		float, _ := strconv.ParseFloat(text, 64) // one that is too large becomes infinite
		return number{float: float}
	}
	return number{float: math.NaN()}
}

// compare reports false if either is not a number.
func (n number) compare(other number) (order int, ok bool) {
	switch {
	case math.IsNaN(n.float) || math.IsNaN(other.float):
		return 0, false
	case n.exact == nil && other.exact == nil:
		return cmp.Compare(n.float, other.float), true
	default:
		return cmp.Or(n.exact, big.NewFloat(n.float)).Cmp(cmp.Or(other.exact, big.NewFloat(other.float))), true
	}
}

func (n number) equals(other number) bool {
	order, ok := n.compare(other)
	return ok && order == 0
}
