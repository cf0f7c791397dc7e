package rules

import (
	"fmt"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// A condRule is the value of an "ok" key.
type condRule struct {
	Cond
	constant string // as written; empty for "always"
}

func (c *condRule) String() string {
	if c.constant == "" {
		return "always"
	}
	return fmt.Sprintf("%s %s %s", c.Of, c.Op, c.constant)
}

// parseCond parses text such as "result >= 0", "*arg-1 == nil" or "always".
func parseCond(text string) (*condRule, error) {
	if text == "always" {
		return &condRule{}, nil
	}
	for _, op := range []token.Token{token.EQL, token.NEQ, token.LEQ, token.GEQ, token.LSS, token.GTR} {
		left, right, found := strings.Cut(text, op.String())
		if !found {
			continue
		}
		c := &condRule{Cond: Cond{Op: op}, constant: strings.TrimSpace(right)}
		if err := c.parseOperands(strings.TrimSpace(left)); err != nil {
			return nil, fmt.Errorf("bad condition %q: %w", text, err)
		}
		return c, nil
	}
	hint := suggestion(text, []string{"always"})
	if strings.Count(text, "=") == 1 {
		hint = fmt.Sprintf("; did you mean %q?", strings.Replace(text, "=", "==", 1))
	} else if hint == "" {
		hint = `; want a comparison such as "result == 0", or "always"`
	}
	return nil, fmt.Errorf("bad condition %q%s", text, hint)
}

func (c *condRule) parseOperands(left string) (err error) {
	if c.Of, err = parseSelector(left); err != nil {
		return err
	}
	if c.Of.Root != Result && !c.Of.Deref {
		return fmt.Errorf("%s is neither a result nor an out-parameter", left)
	}
	switch c.constant {
	case "nil", "false", "true":
		if c.Op != token.EQL && c.Op != token.NEQ {
			return fmt.Errorf("%s is compared only with == or !=", c.constant)
		}
		if c.constant == "true" {
			c.Value = 1
		}
		return nil
	}
	if c.Value, err = strconv.ParseInt(c.constant, 0, 64); err != nil {
		return fmt.Errorf("%q is not nil, true, false or an integer; give a named constant by its value", c.constant)
	}
	return nil
}

// fit returns the condition for a call of sig, or nil if it always holds.
func (c *condRule) fit(sig *types.Signature) (*Cond, error) {
	if c == nil || c.constant == "" {
		return nil, nil
	}
	of, t, err := c.Of.fit(sig)
	if err != nil {
		return nil, err
	}
	if !c.comparesWith(t) {
		return nil, fmt.Errorf("%s: %s cannot be compared with %s", c, t, c.constant)
	}
	return &Cond{Of: of, Op: c.Op, Value: c.Value}, nil
}

func (c *condRule) comparesWith(t types.Type) bool {
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		return true
	}
	switch c.constant {
	case "nil":
		return types.AssignableTo(types.Typ[types.UntypedNil], t)
	case "true", "false":
		return isBasic(t, types.IsBoolean)
	}
	return isBasic(t, types.IsInteger)
}

// defaultCond returns the condition that a trailing error or bool of sig stands for.
func defaultCond(sig *types.Signature, handle Selector) *Cond {
	last := Selector{Root: Result, Index: sig.Results().Len() - 1}
	if last.Index < 0 || handle.Root == Result && handle.Index == last.Index {
		return nil
	}
	switch t := sig.Results().At(last.Index).Type(); {
	case isError(t):
		return &Cond{Of: last, Op: token.EQL}
	case isBasic(t, types.IsBoolean):
		return &Cond{Of: last, Op: token.EQL, Value: 1}
	}
	return nil
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}
