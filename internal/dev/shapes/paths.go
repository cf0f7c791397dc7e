package shapes

// The shapes in this file multiply the paths through one function.

// branches acquires and releases under the same condition, n/2 times over. In
// the leaky twin, one release needs a second condition as well.
func branches(f *file, n int, leaky bool) {
	f.line("\tvar h *res.Handle")
	for i := range n / 2 {
		leaks := leaky && i == n/4
		f.line("\tc%d := res.Flag()", i)
		f.line("\tif c%d {\n\t\th = res.New()%s\n\t}", i, mark(leaks))
		f.line("\tres.Note(%d)", i)
		f.line("\tif c%d%s {\n\t\th.Close()\n\t}", i, andAnother(leaks))
	}
	f.line("\treturn nil")
}

// andAnother returns what narrows the condition of a release, if it is to leak.
func andAnother(leaks bool) string {
	if leaks {
		return " && res.Flag()"
	}
	return ""
}

// defers holds n handles at once. The leaky twin can return before one defer.
func defers(f *file, n int, leaky bool) {
	for i := range n {
		leaks := leaky && i == n/2
		f.line("\th%d, err := res.Open()%s", i, mark(leaks))
		f.line("\tif err != nil {\n\t\treturn err\n\t}")
		if !leaks {
			f.line("\tdefer h%d.Close()", i)
		}
		f.line("\tif err := h%d.Use(); err != nil {\n\t\treturn err\n\t}", i)
		if leaks {
			f.line("\tdefer h%d.Close()", i)
		}
	}
	f.line("\treturn nil")
}

// optionalHandles holds any subset of n handles, and releases those that are not nil.
func optionalHandles(f *file, n int, leaky bool) {
	for i := range n {
		f.line("\tvar h%d *res.Handle", i)
		f.line("\tif res.Flag() {\n\t\th%d = res.New()%s\n\t}", i, mark(leaky && i == n/2))
	}
	for i := range n {
		f.line("\tif h%d != nil%s {\n\t\th%[1]d.Close()\n\t}", i, andAnother(leaky && i == n/2))
	}
	f.line("\treturn nil")
}

// optionalAliases releases a handle through the first of n variables that holds
// it. The leaky twin forgets that none may.
func optionalAliases(f *file, n int, leaky bool) {
	f.line("\th := res.New()%s", mark(leaky))
	for i := range n {
		f.line("\tvar a%d *res.Handle", i)
		f.line("\tif res.Flag() {\n\t\ta%d = h\n\t}", i)
	}
	f.line("\tswitch {")
	for i := range n {
		f.line("\tcase a%d != nil:\n\t\ta%[1]d.Close()", i)
	}
	if !leaky {
		f.line("\tdefault:\n\t\th.Close()")
	}
	f.line("\t}\n\treturn nil")
}

// optionalDefers defers the release of one handle in any subset of n places.
// The leaky twin loses it if the subset is empty.
func optionalDefers(f *file, n int, leaky bool) {
	f.line("\th := res.Create()%s", mark(leaky))
	f.line("\tdeferred := false")
	for range n {
		f.line("\tif res.Flag() {\n\t\tdefer h.Close()\n\t\tdeferred = true\n\t}")
	}
	f.line("\tif !deferred%s {\n\t\th.Close()\n\t}\n\treturn nil", andAnother(leaky))
}

// decidingFlag tests each of n+1 flags twice while it holds a handle. One of
// them says whether the release comes early or late.
func decidingFlag(f *file, n int, leaky bool) {
	f.line("\th := res.New()%s", mark(leaky))
	f.line("\tearly := res.Flag()")
	for i := range n {
		f.line("\tc%d := res.Flag()", i)
	}
	for _, condition := range []string{"early", "!early" + andAnother(leaky)} {
		for i := range n {
			if i == n/2 {
				f.line("\tif %s {\n\t\th.Close()\n\t}", condition)
			}
			f.line("\tif c%d {\n\t\tres.Note(%[1]d)\n\t}", i)
		}
	}
	f.line("\treturn nil")
}

// switchInLoop is an interpreter that holds a handle. Its cases use the handle,
// leave, change the interpreter's state, or hold a handle of their own. In the
// leaky twin one case leaves without the release.
func switchInLoop(f *file, n int, leaky bool) {
	f.line("\th := res.New()%s", mark(leaky))
	f.line("\tmode := 0\n\tfor {\n\t\tswitch res.Next() %% %d {", n)
	for i := range n {
		f.line("\t\tcase %d:", i)
		switch {
		case leaky && i == n/2:
			f.line("\t\t\treturn h.Use()")
		case i%4 == 0:
			f.line("\t\t\tif err := h.Use(); err != nil {\n\t\t\t\th.Close()\n\t\t\t\treturn err\n\t\t\t}")
		case i%4 == 1:
			f.line("\t\t\tmode = %d", i)
		case i%4 == 2:
			f.line("\t\t\town := res.New()\n\t\t\tres.Note(mode)\n\t\t\town.Close()")
		default:
			f.line("\t\t\tif mode != %d {\n\t\t\t\tcontinue\n\t\t\t}\n\t\t\th.Close()\n\t\t\treturn nil", i-2)
		}
	}
	f.line("\t\tdefault:\n\t\t\tres.Note(mode)\n\t\t}\n\t}")
}
