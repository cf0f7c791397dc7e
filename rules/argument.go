package rules

import (
	"errors"
	"fmt"
	"go/types"
	"strconv"
	"strings"
)

// An ArgumentIs holds of a call whose argument is written as a certain constant.
type ArgumentIs struct {
	Index int // the receiver is not an argument
	IsNil bool
	Text  string // the string, unless IsNil
}

// parseArgumentIs parses text such as `arg0 == nil` or `arg1 == "HEAD"`.
func parseArgumentIs(text string) (ArgumentIs, error) {
	left, right, _ := strings.Cut(text, "==")
	s, err := parseSelector(strings.TrimSpace(left))
	is := ArgumentIs{Index: s.Index, IsNil: strings.TrimSpace(right) == "nil"}
	if err == nil && !is.IsNil {
		is.Text, err = strconv.Unquote(strings.TrimSpace(right))
	}
	if err != nil || !s.equal(Selector{Root: Arg, Index: s.Index}) {
		return is, fmt.Errorf(`bad condition %q; want the form argN == nil or argN == "text"`, text)
	}
	return is, nil
}

func (is ArgumentIs) fit(sig *types.Signature) (*ArgumentIs, error) {
	s, t, err := Selector{Root: Arg, Index: is.Index}.fit(sig)
	switch {
	case err != nil:
		return nil, err
	case is.IsNil && !types.AssignableTo(types.Typ[types.UntypedNil], t), !is.IsNil && !isBasic(t, types.IsString):
		return nil, errors.New(s.String() + " cannot have that value")
	}
	is.Index = s.Index
	return &is, nil
}
