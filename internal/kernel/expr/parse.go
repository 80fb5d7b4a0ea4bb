package expr

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on an expression.
const (
	MaxLength = 1 << 20 // bytes
	MaxDepth  = 64      // nested brackets
)

var (
	numberToken = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	nameToken   = regexp.MustCompile(`^[\pL_][\pL\pM\pN_.]*`)
	quotedToken = regexp.MustCompile(`^("([^"]|"")*"|'([^']|'')*')`) // a quote inside is doubled
	keyToken    = regexp.MustCompile(`^([A-Za-z_]\w*)\s*=`)
)

// Parse reads an expression. Its errors are of type *Error.
func Parse(text string) (Node, error) {
	p := parser{text: text}
	if len(text) > MaxLength {
		return Node{}, p.here().Errorf("the expression has %d bytes; the limit is %d", len(text), MaxLength)
	}
	n, err := p.sum()
	if err == nil && p.rest() != "" {
		err = p.unexpected(`"+", "*" or the end`)
	}
	return n, err
}

type parser struct {
	text          string
	offset, depth int
}

// rest skips white space and returns what is left to read.
func (p *parser) rest() string {
	rest := strings.TrimLeftFunc(p.text[p.offset:], unicode.IsSpace)
	p.offset = len(p.text) - len(rest)
	return rest
}

func (p *parser) here() Node {
	p.rest()
	return Node{text: p.text, offset: p.offset}
}

func (p *parser) accept(token string) bool {
	found := strings.HasPrefix(p.rest(), token)
	if found {
		p.offset += len(token)
	}
	return found
}

func (p *parser) unexpected(wanted string) error {
	if p.rest() == "" {
		return p.here().Errorf("expected %s, but the expression ends", wanted)
	}
	found, _ := utf8.DecodeRuneInString(p.rest())
	return p.here().Errorf("expected %s, found %q", wanted, string(found))
}

func (p *parser) sum() (Node, error) {
	if p.depth++; p.depth > MaxDepth {
		return Node{}, p.here().Errorf("brackets are nested more than %d deep", MaxDepth)
	}
	defer func() { p.depth-- }()
	return p.chain(Sum, "+", func() (Node, error) { return p.chain(Product, "*", p.operand) })
}

// chain reads operands joined by one operator. Both operators are associative,
// so a bracketed operand of the same kind is spliced in.
func (p *parser) chain(kind Kind, operator string, operand func() (Node, error)) (Node, error) {
	n := p.here()
	n.Kind = kind
	for more := true; more; more = p.accept(operator) {
		item, err := operand()
		if err != nil {
			return Node{}, err
		}
		if item.Kind == kind {
			n.Items = append(n.Items, item.Items...)
		} else {
			n.Items = append(n.Items, item)
		}
	}
	if len(n.Items) == 1 {
		return n.Items[0], nil
	}
	return n, nil
}

func (p *parser) operand() (n Node, err error) {
	n = p.here()
	if p.accept("(") {
		n, err = p.sum()
		if err == nil && !p.accept(")") {
			err = p.unexpected(`")"`)
		}
		return n, err
	}
	if p.accept("[") {
		n.Kind = List
		n.Items, err = p.items("]", p.sum)
		return n, err
	}
	if p.accept("-inf") {
		n.Value = math.Inf(-1)
		return n, nil
	}
	if token := numberToken.FindString(p.rest()); token != "" {
		p.offset += len(token)
		n.Value, err = strconv.ParseFloat(token, 64)
		if err != nil {
			return n, n.Errorf("the number %.40s is out of range", token)
		}
		return n, nil
	}
	if token := quotedToken.FindString(p.rest()); token != "" {
		p.offset += len(token)
		quote := token[:1]
		n.Kind, n.Name = Quoted, strings.ReplaceAll(token[1:len(token)-1], quote+quote, quote)
		return n, nil
	}
	n.spelling = nameToken.FindString(p.rest())
	p.offset += len(n.spelling)
	name := strings.ToLower(n.spelling)
	switch name {
	case "":
		return n, p.unexpected("a name or a number")
	case "inf":
		n.Value = math.Inf(1)
		return n, nil
	}
	n.Kind, n.Name = Call, name
	if p.accept("(") {
		n.Items, err = p.items(")", p.argument)
	}
	return n, err
}

func (p *parser) argument() (Node, error) {
	key := keyToken.FindStringSubmatch(p.rest())
	if key == nil {
		return p.sum()
	}
	start := p.offset
	p.offset += len(key[0])
	n, err := p.sum()
	n.Key, n.offset = strings.ToLower(key[1]), start
	return n, err
}

func (p *parser) items(closing string, item func() (Node, error)) ([]Node, error) {
	var items []Node
	for !p.accept(closing) {
		if len(items) > 0 && !p.accept(",") {
			return nil, p.unexpected(`"," or "` + closing + `"`)
		}
		n, err := item()
		if err != nil {
			return nil, err
		}
		items = append(items, n)
	}
	return items, nil
}
