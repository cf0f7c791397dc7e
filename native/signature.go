package native

import (
	"errors"
	"fmt"
	"strings"
)

// MaxParams is the most parameters that a signature can have.
const MaxParams = 32

// A Signature is the type of a C function, as "result:parameters":
//
//	v      void, as a result only     f d    float, double
//	?      bool                       p      void *, or any opaque pointer
//	b h i q   int8_t to int64_t       s      const char *, ended by NUL
//	B H I Q   uint8_t to uint64_t     &T     pointer to T
//
// So "i:d&f" is int f(double, float *), and "v:" is void f(void). Variadic
// functions and structs by value have no signature.
type Signature string

// Check returns an [ErrSignature] that says what is wrong with s, or nil.
func (s Signature) Check() error {
	_, err := s.parse()
	return err
}

// A prototype is a parsed signature.
type prototype struct {
	result ctype
	params []ctype
}

func (s Signature) parse() (prototype, error) {
	p, err := parsePrototype(string(s))
	if err != nil {
		return prototype{}, fmt.Errorf("%w %.80q: %w", ErrSignature, s, err)
	}
	return p, nil
}

func parsePrototype(text string) (p prototype, err error) {
	result, params, ok := strings.Cut(text, ":")
	if !ok || result == "" {
		return p, errors.New(`want "result:parameters", such as "i:d&f"`)
	}
	if result == "v" {
		p.result = ctype{text: "v", letter: 'v'}
	} else if p.result, err = parseType(result); err != nil {
		return p, err
	}
	if p.result.text != result {
		return p, errors.New("more than one result")
	}
	for params != "" {
		if len(p.params) == MaxParams {
			return p, fmt.Errorf("more than %d parameters", MaxParams)
		}
		t, err := parseType(params)
		if err != nil {
			return p, err
		}
		p.params = append(p.params, t)
		params = params[len(t.text):]
	}
	return p, nil
}

// parseType reads the type that text starts with.
func parseType(text string) (ctype, error) {
	rest := strings.TrimLeft(text, "&")
	if rest == "" {
		return ctype{}, errors.New("& needs a type after it")
	}
	t, ok := letters[rest[0]]
	if !ok {
		return ctype{}, refusal(rest)
	}
	t.letter = rest[0]
	depth := len(text) - len(rest)
	if depth > 0 {
		elem := t.letter
		if depth > 1 || t.pointer() {
			elem = 'Q'
		}
		t = letters['p']
		t.letter, t.elem = '&', elem
	}
	t.text = text[:depth+1]
	return t, nil
}

// refusal says why text does not start with a type.
func refusal(text string) error {
	switch text[0] {
	case '.':
		return errors.New("variadic functions are not supported")
	case '{', '(':
		return errors.New("structs by value are not supported; write p for a pointer to one")
	case 'v':
		return errors.New("v is only a result; write p for void *, and nothing for no parameters")
	case 'l', 'L':
		return errors.New("the width of long varies; write i or q, I or Q")
	}
	return fmt.Errorf("unknown type %q", text[:1])
}
