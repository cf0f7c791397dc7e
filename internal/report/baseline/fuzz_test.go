package baseline

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func FuzzDecode(f *testing.F) {
	const e = `{"file":"a.go","function":"F","check":"leak","subject":"h \"[{\\","count":9223372036854775807}`
	f.Add([]byte(`{"version":1,"findings":[` + e + "," + e + "]}"))
	f.Add([]byte("\ufeff{\r\n\"version\": 1, \"findings\": [null, {\"count\": 1.5}]}"))
	f.Add([]byte(`{"version":1,"findings":[{"file":"a.go","check":"leak","count":1,"exits":["b #.",""],"builds":["x",""]}]}`))
	for _, depth := range []int{maxDepth - 1, maxDepth} {
		f.Add([]byte(`{"version":1,"note":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if json.Valid(data) && (tooDeep(data) > 0) != (depthOf(data) > maxDepth) {
			t.Errorf("the depth is %d, and tooDeep says %d", depthOf(data), tooDeep(data))
		}
		b, err := decode("file", data)
		if err != nil {
			if text := err.Error(); !strings.HasPrefix(text, "file:") || strings.Contains(text, "\n") || strings.Contains(text, "Go ") {
				t.Errorf("the error is not one plain line on the file: %v", err)
			}
			return
		}
		if again, err := decode("file", b.encode()); err != nil || !bytes.Equal(again.encode(), b.encode()) {
			t.Errorf("it is written as %s, which gives %v, %v", b.encode(), again, err)
		}
	})
}

func depthOf(valid []byte) (deepest int) {
	dec := json.NewDecoder(bytes.NewReader(valid))
	dec.UseNumber()
	for depth := 0; ; deepest = max(deepest, depth) {
		switch token, err := dec.Token(); {
		case err != nil:
			return deepest
		case token == json.Delim('{') || token == json.Delim('['):
			depth++
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		}
	}
}
