package directive

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/rules"
)

const (
	prefix = "//pairlint:"
	// ignoreVerb silences findings, and is not read here.
	ignoreVerb = "ignore"
)

var (
	verbs = []string{"acquire", "retain", "release", "borrow", rules.Takes, ignoreVerb}
	keys  = []string{"value", "ok", "owner", "count", "effect", "kind", "owed", "uses"}
	flags = []string{"by-call", "repeat", "shared"}
)

// verbOf returns the verb of a comment that starts with the prefix, and the text after it.
func verbOf(comment string) (verb, rest string) {
	text := strings.TrimPrefix(comment, prefix)
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// parse reads a comment that starts with the prefix. Pair is as written, and Func is empty.
func parse(comment string) (rules.Declaration, error) {
	verb, rest := verbOf(comment)
	d := rules.Declaration{Verb: verb}
	if verb == "" {
		return d, errors.New("the verb must follow the colon with no space")
	}
	if !slices.Contains(verbs, verb) {
		return d, rules.Unknown("verb", verb, verbs)
	}
	words, err := split(rest)
	if err != nil {
		return d, err
	}
	for i, word := range words {
		key, value, assigns := strings.Cut(word, "=")
		switch {
		case assigns:
			err = setKey(&d, key, value)
		case verb == rules.Takes:
			d.Value = strings.TrimPrefix(d.Value+","+strings.Trim(word, ","), ",")
		case slices.Contains(flags, word):
			d.ByCall, d.Repeat, d.Shared = d.ByCall || word == "by-call", d.Repeat || word == "repeat", d.Shared || word == "shared"
		case i == 0:
			d.Pair = word
		default:
			err = rules.Unknown("flag", word, flags)
		}
		if err != nil {
			return d, err
		}
	}
	return d, nil
}

func setKey(d *rules.Declaration, key, value string) error {
	i := slices.Index(keys, key)
	switch {
	case slices.Contains(flags, key):
		return fmt.Errorf("%s is a flag: write it with no value", key)
	case key == "" || strings.ContainsAny(key, "!<>"):
		return errors.New(`a value with spaces needs quotes, as in ok="result == 0"`)
	case i < 0:
		return rules.Unknown("key", key, keys)
	case d.Verb == rules.Takes && key != "ok":
		return fmt.Errorf("takes has no key %s; write the values it takes, and ok if that can fail", key)
	case value == "":
		return fmt.Errorf("%s has no value", key)
	}
	field := []*string{&d.Value, &d.OK, &d.Owner, &d.Count, &d.Effect, &d.Kind, &d.Owed, &d.Uses}[i]
	if *field != "" {
		return fmt.Errorf("%s is given twice", key)
	}
	*field = value
	return nil
}

// split cuts text at the spaces that are outside double quotes, removes the
// quotes, and stops at a word that starts with "//".
func split(text string) ([]string, error) {
	quoted := false
	var words []string
	for {
		text = strings.TrimLeft(text, " \t")
		if text == "" || strings.HasPrefix(text, "//") {
			return words, nil
		}
		end := strings.IndexFunc(text, func(r rune) bool {
			quoted = quoted != (r == '"')
			return !quoted && (r == ' ' || r == '\t')
		})
		if quoted {
			return nil, errors.New("a quote is not closed")
		}
		if end < 0 {
			end = len(text)
		}
		words, text = append(words, strings.ReplaceAll(text[:end], `"`, "")), text[end:]
	}
}
