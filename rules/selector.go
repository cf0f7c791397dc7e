package rules

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

var rootWords = []string{"none", "result", "recv", "arg"}

// String returns the selector as a rule spells it.
func (s Selector) String() string {
	text := rootWords[s.Root]
	if s.Deref {
		text = "*" + text
	}
	if s.Root == Arg || s.Index != 0 {
		text += strconv.Itoa(s.Index)
	}
	return strings.Join(append([]string{text}, s.Fields...), ".")
}

func (s Selector) equal(t Selector) bool {
	return s.Root == t.Root && s.Index == t.Index && s.Deref == t.Deref && slices.Equal(s.Fields, t.Fields)
}

// parseSelector parses text such as "result1", "*arg-1" or "result.Body".
func parseSelector(text string) (Selector, error) {
	var s Selector
	parts := strings.Split(text, ".")
	head, deref := strings.CutPrefix(parts[0], "*")
	word := strings.TrimRight(head, "-0123456789")
	number := head[len(word):]

	root := slices.Index(rootWords, word)
	if root < 0 {
		hint := suggestion(parts[0], []string{"result" + number, "recv", "arg" + number, "*arg" + number, "none"})
		if hint == "" {
			hint = "; want result, resultN, recv, argN, *argN or none"
		}
		return s, fmt.Errorf("bad selector %q%s", text, hint)
	}
	s.Root, s.Deref = Root(root), deref
	if number != "" {
		n, err := strconv.ParseInt(number, 10, 8)
		if err != nil || s.Root != Result && s.Root != Arg {
			return s, fmt.Errorf("bad selector %q: %s cannot be followed by %s", text, word, number)
		}
		s.Index = int(n)
	}
	switch {
	case s.Root == Arg && number == "":
		return s, fmt.Errorf("bad selector %q; did you mean %q?", text, parts[0]+"0")
	case deref && s.Root != Arg:
		return s, fmt.Errorf("bad selector %q: only an argument can be an out-parameter; did you mean %q?", text, text[1:])
	case s.Root == NoValue && len(parts) > 1:
		return s, fmt.Errorf("bad selector %q: none has no fields", text)
	}
	for _, field := range parts[1:] {
		if !token.IsIdentifier(field) {
			return s, fmt.Errorf("bad selector %q: %q is not a field name", text, field)
		}
		s.Fields = append(s.Fields, field)
	}
	return s, nil
}

// fit returns s with its index counted from the start, and the type of the
// value that it selects in a call of sig. The type is nil for [NoValue].
func (s Selector) fit(sig *types.Signature) (Selector, types.Type, error) {
	written := s
	t, err := s.fitRoot(sig)
	if err != nil {
		return s, nil, fmt.Errorf("%s: %w", written, err)
	}
	if s.Deref {
		ptr, ok := t.Underlying().(*types.Pointer)
		if !ok {
			return s, nil, fmt.Errorf("%s: %s is not a pointer", written, t)
		}
		t = ptr.Elem()
	}
	for _, name := range s.Fields {
		field := fieldOf(t, name)
		if field == nil {
			return s, nil, fmt.Errorf("%s: %s has no field %s", written, t, name)
		}
		t = field.Type()
	}
	return s, t, nil
}

func (s *Selector) fitRoot(sig *types.Signature) (types.Type, error) {
	list, noun := sig.Params(), "parameters"
	switch s.Root {
	case NoValue:
		return nil, nil
	case Recv:
		if sig.Recv() == nil {
			return nil, errors.New("the function has no receiver")
		}
		return sig.Recv().Type(), nil
	case Result:
		list, noun = sig.Results(), "results"
	}
	if s.Index < 0 {
		s.Index += list.Len()
	}
	if s.Index < 0 || s.Index >= list.Len() {
		return nil, fmt.Errorf("the function has %d %s", list.Len(), noun)
	}
	return list.At(s.Index).Type(), nil
}

// fieldOf returns the field of t or *t with the given name, exported or not.
func fieldOf(t types.Type, name string) *types.Var {
	if ptr, ok := t.Underlying().(*types.Pointer); ok {
		t = ptr.Elem()
	}
	st, ok := t.Underlying().(*types.Struct)
	if !ok || st.NumFields() == 0 {
		return nil
	}
	obj, _, _ := types.LookupFieldOrMethod(t, true, st.Field(0).Pkg(), name)
	field, _ := obj.(*types.Var)
	return field
}
