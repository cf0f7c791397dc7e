package rules

import (
	"go/types"
	"testing"
)

func TestRepeatIsDeniedByFunction(t *testing.T) {
	s := mustSet(t, `
		[[pair]]
		name = "cv.{x}"
		repeat = true
		acquire = ["C.{x}_new", "C.{x}_load"]
		release = "C.{x}_free"
		[[func]]
		name = ["C.list_free", "C.net_load"]
		repeat = false`, types.NewPackage("a.org/p", "p"))
	for x, want := range map[string][3]bool{"mat": {true, true, true}, "list": {}, "net": {false, true, false}} {
		p := s.Pair("cv." + x)
		if got := [3]bool{p.Repeat, p.RepeatsFrom("C." + x + "_new"), p.RepeatsFrom("C." + x + "_load")}; got != want {
			t.Errorf("%s repeats for all, new and load: %v, want %v", x, got, want)
		}
	}
}

// Rule files and baselines name pairs, so a pack that corrects one keeps its name and its reach.
func TestDisablingCoversCorrectedPairs(t *testing.T) {
	s := mustSet(t, `disable = ["gocv.{x}", "stream.encoder"]`, types.NewPackage("a.org/p", "p"))
	for _, name := range []string{"gocv.Point2fVector", "gocv.FileStorage", "gocv.KAZE", "gocv.Tracker"} {
		if s.Pair(name) != nil {
			t.Errorf("%s is still on", name)
		}
	}
	smtp := world{}.add(t, "net/smtp", "package smtp\ntype Client struct{}\nfunc (*Client) Data() (any, error)")
	if ops := opsText(s.Lookup(callee(t, smtp, "Client.Data"))); ops != "" {
		t.Errorf("smtp's Data is still on: %s", ops)
	}
}
