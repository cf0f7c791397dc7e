package directive

import "testing"

func TestMisspelt(t *testing.T) {
	for _, test := range []struct {
		comment string
		at      place
		want    string // after the prefix; empty for prose
	}{
		{"// pairlint:acquire", onFunction, "acquire"},
		{"// pairlint:acquire", elsewhere, "acquire"},
		{"// pairlint: release slot repeat", onFunction, "release slot repeat"},
		{"//Pairlint:Acquire", onFunction, "acquire"},
		{"///pairlint:acquire", onFunction, "acquire"},
		{"// pairlint:acqiure", onFunction, "acquire"},
		{"//parlint:retain", onFunction, "retain"},
		{"//pair-lint:borrow", onFunction, "borrow"},
		{"//pairlint acquire", onFunction, "acquire"},
		{"//pairlint :acquire libc.memory", onFunction, "acquire libc.memory"},
		{"// +pairlint:acquire", onFunction, "acquire"},
		{`// pairlint:takes b ok="result == nil"`, onFunction, `takes b ok="result == nil"`},
		{"// pairlint:acquire valeu=id", onFunction, "acquire valeu=id"},
		{"// pairlint:release // gives it back", onFunction, "release // gives it back"},
		{"/* pairlint:acquire */", elsewhere, "acquire"},
		{"/*\n * Get makes one.\n * pairlint:acquire\n */", onFunction, "acquire"},
		{"/*\n//pairlint:acquire\nint f();\n*/", inPreamble, "acquire"},
		{"// // pairlint:release", inPreamble, "release"},

		{"// pairlint:acquire marks a constructor", onFunction, ""},
		{"// pairlint:acquire is given value=id here", onFunction, ""},
		{"// pairlint:acquire directive.", onFunction, ""},
		{"// pairlint:acquire.", onFunction, ""},
		{"// pairlint:takes is for sinks", onFunction, ""},
		{"// pairlint takes care", onFunction, ""},
		{"// pairlint: release notes", elsewhere, ""},
		{"// Write //pairlint:acquire", onFunction, ""},
		{"//\t//pairlint:acquire", onFunction, ""},
		{"//\tpairlint:acquire", elsewhere, ""},
		{"// //pairlint:acquire", onFunction, ""},
		{"/*\n//pairlint:acquire\nfunc Old() *T\n*/", elsewhere, ""},
		{"// pairlint:ignore leak it lasts", elsewhere, ""},
		{"// pairing: release", onFunction, ""},
		{"// print: release", onFunction, ""},
	} {
		want := ""
		if test.want != "" {
			want = prefix + test.want
		}
		if got, ok := misspelt(test.comment, test.at); ok != (want != "") || ok && got != want {
			t.Errorf("%q: got %q, %t; want %q", test.comment, got, ok, want)
		}
	}
}
