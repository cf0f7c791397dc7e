package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
)

const (
	maxSize  = 64 << 20 // about 250,000 entries
	maxDepth = 16       // the format needs 4
	maxCount = math.MaxInt32
)

// decode returns the baseline that data holds. Its errors start with path.
func decode(path string, data []byte) (*Baseline, error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s: a baseline is at most %d MiB", path, maxSize>>20)
	}
	if bytes.IndexByte(data[:min(len(data), 4)], 0) >= 0 {
		return nil, fmt.Errorf("%s: not a baseline: the file is in UTF-16 or UTF-32; save it as UTF-8", path)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	faultAt := func(end int64, fault string) error {
		return fmt.Errorf("%s:%d: not a baseline: %s", path, 1+bytes.Count(data[:max(end-1, 0)], []byte("\n")), fault)
	}
	if end := tooDeep(data); end > 0 {
		return nil, faultAt(end, fmt.Sprintf("objects and arrays nest at most %d deep", maxDepth))
	}
	var file struct {
		Version  int     `json:"version"`
		Findings []entry `json:"findings"`
	}
	err := json.Unmarshal(data, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, faultAt(syntax.Offset, syntax.Error())
	}
	switch misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); {
	case file.Version > version:
		return nil, fmt.Errorf("%s: the baseline has version %d, and this pairlint reads version %d", path, file.Version, version)
	case ok:
		return nil, faultAt(misfit.Offset, fmt.Sprintf("found %.40s, want %s", misfit.Value, jsonTypes[misfit.Type.Kind()]))
	case err != nil:
		return nil, fmt.Errorf("%s: not a baseline: %w", path, err)
	case file.Version != version:
		return nil, fmt.Errorf(`%s: not a baseline: it lacks "version": %d`, path, version)
	}
	b := New(path)
	for i, e := range file.Findings {
		if e.File == "" || e.Check == "" || e.Count < 1 {
			return nil, fmt.Errorf("%s: not a baseline: entry %d needs a file, a check and a positive count", path, i+1)
		}
		b.add(e)
	}
	for p, records := range b.records {
		b.records[p] = merged(records) // a merge can repeat an entry
	}
	return b, nil
}

func (b *Baseline) add(e entry) {
	slices.Sort(e.Exits)
	if len(e.Builds) == 0 {
		e.Builds = []string{""}
	}
	for _, build := range slices.Compact(slices.Sorted(slices.Values(e.Builds))) {
		b.records[e.place] = append(b.records[e.place], record{e.Check, e.Subject, e.Exits, min(e.Count, maxCount), build})
	}
	if e.Code != "" {
		b.bodies[e.place] = e.Code
	}
}

var jsonTypes = map[reflect.Kind]string{reflect.Struct: "an object", reflect.Slice: "an array", reflect.String: "a string", reflect.Int: "an integer"}

// tooDeep returns the offset just past the first bracket that nests deeper than maxDepth, or 0.
func tooDeep(data []byte) int64 {
	depth, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			if depth++; depth > maxDepth {
				return int64(i + 1)
			}
		}
	}
	return 0
}
