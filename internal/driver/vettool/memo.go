package vettool

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/cache"

	"github.com/pairlint/pairlint/internal/driver/unitrun"
	"github.com/pairlint/pairlint/rules"
)

// A memo keeps a unit's product across changes that cannot affect it.
//
// go vet has one set of flags for all units, so any change to the rules, the job
// or the insisted units misses its cache everywhere, and any change to a package
// misses it in all that import it. A memo is keyed by what the unit reads, and by
// only those rules that its analysis asked for. Its entries are in the go
// command's build cache, which trims and cleans them.
//
// A nil memo, which stands for any failure to open one, keeps nothing.
type memo struct {
	cache  *cache.Cache
	inputs string
	rules  *rules.Config
}

// openMemo returns the memo for files. Whatever else the product depends on,
// besides the executable and the [rules.Questions], must be in other.
func openMemo(files *unitrun.Unit, config *rules.Config, other string) *memo {
	build := os.Getenv(buildIDEnv)
	store, err := cache.Open(os.Getenv("GOCACHE")) // the go command sets it for its tools
	if err != nil || build == "" {
		return nil
	}
	digest, err := files.Digest()
	if err != nil {
		return nil
	}
	return &memo{store, fmt.Sprintf("pairlint %s %x %s", build, digest, other), config}
}

// The parts of a memo. The first is what the latest analysis asked of the
// rules, and the others are filed under the answers.
const (
	questionsPart = "questions"
	vetxPart      = "vetx"
	recordPart    = "record"
)

func (m *memo) key(part, answers string) cache.ActionID {
	return sha256.Sum256(fmt.Appendln(nil, part, answers, m.inputs))
}

// recall returns the product, or nil.
func (m *memo) recall() *product {
	if m == nil {
		return nil
	}
	var q rules.Questions
	data, _, err := m.cache.GetBytes(m.key(questionsPart, ""))
	if err != nil || json.Unmarshal(data, &q) != nil {
		return nil
	}
	p, answers := new(product), m.rules.Answers(q)
	if p.record, _, err = m.cache.GetBytes(m.key(recordPart, answers)); err != nil {
		return nil
	}
	if p.vetx, _, err = m.cache.GetBytes(m.key(vetxPart, answers)); err != nil {
		return nil
	}
	return p
}

// remember may fail in silence: that costs a later run only time.
func (m *memo) remember(q rules.Questions, p *product) {
	if m == nil {
		return
	}
	questions, err := json.Marshal(q)
	if err != nil {
		return
	}
	answers := m.rules.Answers(q)
	_ = m.cache.PutBytes(m.key(vetxPart, answers), p.vetx)
	_ = m.cache.PutBytes(m.key(recordPart, answers), p.record)
	_ = m.cache.PutBytes(m.key(questionsPart, ""), questions)
}
