package rules

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFaults(t *testing.T) {
	const pair = "[[pair]]\nname = 'p'\nrelease = 'C.g'\n" // a fault after it is on line 4
	for text, want := range map[string]string{
		"version = 2\nnew = 1":             "1: unsupported version 2",
		`version = "1"`:                    `1: unsupported version "1"`,
		"\npanic = 'all'":                  `2: unknown key "panic"; did you mean "panics"?`,
		"panics = 'visiblee'":              `1: unknown panic level "visiblee"; did you mean "visible"?`,
		"tests = 'no'":                     "1: tests must be true or false",
		"disable = [\n'leak',\n'sync.wg']": `3: unknown check, pack or pair "sync.wg"`,
		"disable = ['panic-leaks']":        `did you mean "panic-leak"?`,
		"disable = ['sync.waitgrup']":      `did you mean "sync.waitgroup"?`,
		"exclude = ['gen/...']":            `did you mean "gen/**"?`,
		`exclude = ['gen\*.go']`:           `did you mean "gen/*.go"?`,
		"exclude = ['/gen']":               "must be relative",
		"exclude = ['a[']":                 "bad glob",
		"a = \n":                           "1: ",
		"[[pairs]]":                        `1: unknown key "pairs"; did you mean "pair"?`,
		"pair = 1":                         "1: pair must be a table",
		"[[pair]]\nacquire = 'C.f'":        "1: the pair has no name",
		"[[pair]]\nname = 'leak'":          "2: bad pair name",
		"[[override]]\npanics = 'all'":     "1: the override has no paths",
		"[[override]]\npaths = ['a']":      "1: the override changes nothing",
		"[[func]]\nname = 'C.f'":           "1: the func rule says nothing",
		pair:                               `1: the pair "p" has no acquire`,

		"[[pair]]\nname = 'p'\nacquire = 'C.f'":                                                  "has no release",
		pair + "acquire = { func = 'C.f', effect = 'commits' }":                                  "only a release has an effect",
		"[[pair]]\nname = 'p'\nacquire = 'C.f'\nrelease = { func = 'C.g', effect = 'detaches' }": "no release that does not detach",
		pair + "acquire = 'a.org/p.F'\naliases = 'a.org/q'":                                      "aliases must be a table",
		pair + "acquire = 'a.org/p.F'\naliases = { 'a.org/p' = 1 }":                              "must be an import path",
		pair + "acquire = 'a.org/p.F'\naliases = { 'a.org/q' = 'a.org/r' }":                      "no function of this table is under",
		pair + "acquire = 'C.f'\ncarrier = 'Context'":                                            "bad type name",
		"[[pair]]\nname = 'os.file'\nrepeat = false":                                             "3: os.file is a built-in pair",
		"[[func]]\nname = 'C.f'\ntakes = 'result'":                                               "3: bad selector \"result\": want recv or argN",
		"[[func]]\nname = 'C.f'\ntakes = 'arg0'\nborrows = 'all'":                                "cannot both take and borrow",
		"[[func]]\nname = 'C.f'\npanics = ['x']":                                                 "3: panics must be true, false",
		"[[func]]\nname = 'C.f'\nexits = true\nok = 'result == 0'":                               "4: in a func rule, ok is the condition of takes",

		pair + "acquiree = 'C.f'":                                     `4: unknown key "acquiree"; did you mean "acquire"?`,
		pair + "exclude = ['a']":                                      "4: the key \"exclude\" belongs at the top",
		pair + "ok = 'always'":                                        "4: the key \"ok\" belongs with a function",
		pair + "acquire = 7":                                          "4: acquire must be a function name",
		pair + "acquire = 'open'":                                     "4: bad function name",
		pair + "acquire = 'os.Open()'":                                `did you mean "os.Open"?`,
		pair + "acquire = 'a.org/p.Pool.Get'":                         `did you mean "(*a.org/p.Pool).Get"?`,
		pair + "acquire = 'a.org/*/p.Get'":                            "cannot hold a wildcard",
		pair + "acquire = 'C.{x}_new'":                                "{x} must be in the name",
		pair + "acquire = { value = 'arg0' }":                         "4: the table has no func",
		pair + "acquire = { func = 'C.f', owner = 'arg0' }":           "an owner on both",
		pair + "acquire = { func = 'C.f', ok = 'result = 0' }":        `did you mean "result == 0"?`,
		pair + "acquire = { func = 'C.f', ok = 'result == C.OK' }":    "give a named constant by its value",
		pair + "acquire = { func = 'C.f', ok = 'arg0 == 0' }":         "neither a result nor an out-parameter",
		pair + "retain = 'C.f'\nkind = 'lock'":                        "must be \"refcount\"",
		pair + "acquire = 'C.f'\n" + pair + "acquire = 'C.f'":         "6: the pair \"p\" is already defined on line 1",
		pair + "[[pair.acquire]]\nfunc = 'C.f'\nvalue = 'results'":    `6: bad selector "results"; did you mean "result"?`,
		pair + "acquire = [ # ]\n'C.f',\n{func='C.h',value='*agr1'}]": `6: bad selector "*agr1"; did you mean "*arg1"?`,

		"about = '''\n[[pair]]\n'''\n\"tests\" = 1":                      "4: tests must be",
		"about = 'a'\n# caf\xe9":                                         "2: the file is not in UTF-8",
		"\xff\xfev\x00":                                                  "UTF-16",
		"v\x00e\x00":                                                     "UTF-16",
		"a = " + strings.Repeat("[", 500_000):                            "1: tables and arrays nest at most 16 deep",
		"\n" + strings.Repeat("a.", 400_000) + "a = 1":                   "2: tables and arrays nest",
		"a = " + strings.Repeat("{a=", 1000) + strings.Repeat("}", 1000): "nest at most",
		"\n[" + strings.Repeat("a", 500_000) + "]" + strings.Repeat("\nk = 1", 50_000): "2: a key is at most 128 bytes",
		strings.Repeat("#", MaxFileSize+1):                                             "at most 1024 KiB",
	} {
		_, err := Parse("rules.toml", []byte(text))
		fault, ok := errors.AsType[*Error](err)
		if !ok || fault.File != "rules.toml" || !strings.Contains(fault.Error(), want) {
			t.Errorf("%.80q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestFaultsComeInOrderAndAreBounded(t *testing.T) {
	_, err := Parse("f", []byte("tests = 1\nexclude = [\n"+strings.Repeat("1,\n", 50)+"]"))
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != maxErrors || !strings.HasPrefix(lines[0], "f:1:") || !strings.HasPrefix(lines[9], "f:11:") {
		t.Error(err)
	}
}

func TestWindowsFileReadsTheSame(t *testing.T) {
	const text = "version = 1\npanics = 'all'\n"
	c := mustParse(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	if c.Panics != All || c.Hash() != mustParse(t, text).Hash() {
		t.Errorf("got %+v", c)
	}
}

func TestFindAndLoad(t *testing.T) {
	root := t.TempDir()
	deep := filepath.Join(root, "a", "b")
	if err := os.MkdirAll(deep, 0o755); err != nil {
		t.Fatal(err)
	}
	if path, err := Find(deep); path != "" || err != nil {
		t.Errorf("with no file: %q, %v", path, err)
	}
	for _, dir := range []string{root, filepath.Dir(deep)} {
		want := filepath.Join(dir, FileName)
		if err := os.WriteFile(want, []byte("tests = false"), 0o644); err != nil {
			t.Fatal(err)
		}
		if path, err := Find(deep); path != want || err != nil {
			t.Errorf("got %q, %v; want %q", path, err, want)
		}
		if c, err := Load(want); err != nil || c.Tests || c.Path != want {
			t.Errorf("loaded %+v, %v", c, err)
		}
	}
	if c, err := Load(""); err != nil || c.Panics != Visible || !c.Tests || !c.Generated {
		t.Errorf("the defaults are %+v, %v", c, err)
	}
	if _, err := Load(filepath.Join(root, "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}
