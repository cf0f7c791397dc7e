package proptest

import (
	"slices"
	"strings"
)

// obligation emits an acquire, some statements, and one of the usual ways to
// release.
func (g *generator) obligation(sc scope) bool {
	k := pick(g, g.kinds(handle, handle, handle, handle, blob, blob, lock, lock, owner, box, list, list)...)
	if g.yields != nothing && g.chance(50) {
		k = g.yields
	}
	var h holder
	switch k {
	case lock:
		h = g.lock(sc)
	case blob:
		h = g.count(sc)
	case owner, box:
		h = g.structure(sc, k)
	case list:
		h = holder{expr: g.fresh("list"), kind: list}
		g.emit("var %s []*res.Handle", h.expr)
		g.declared(h.expr)
	default:
		h = g.variable(sc, handle)
	}
	g.uses |= featureOf[h.kind]
	if strings.HasSuffix(h.guard, " == nil") {
		sc.conds = add(sc.conds, h.guard)
	}
	return g.discharge(sc, h)
}

var prefixes = map[kind]string{handle: "h", blob: "b"}

// variable declares a handle or blob, and usually acquires it.
func (g *generator) variable(sc scope, k kind) holder {
	h := holder{expr: g.fresh(prefixes[k]), kind: k}
	switch n := g.rand.IntN(100); {
	case n < 15:
		g.emit("var %s %s", h.expr, results[k].typ)
		g.declared(h.expr)
		cond := g.stable(sc)
		g.when(cond, func() { g.acquire(sc, h, "=") })
		if g.chance(70) {
			h.guard = cond
		}
	case n < 25:
		err := g.fresh("err")
		g.emit("%s, %s := %s", h.expr, err, g.failing(k))
		g.declared(h.expr)
		g.declared(err)
		h.guard = err + " == nil"
	default:
		g.acquire(sc, h, ":=")
		g.declared(h.expr)
	}
	return h
}

// failing returns a call that yields a handle or blob, and an error.
func (g *generator) failing(k kind) string {
	if k == blob {
		return "res.LoadBlob()"
	}
	return pick(g, "res.Open()", "res.Open()", "helper.Open()", "helper.Prepare()")
}

// plain returns a call that yields only a handle or blob.
func (g *generator) plain(k kind) string {
	switch {
	case k == blob:
		return "res.NewBlob()"
	case g.nilTests:
		return "res.Find()"
	}
	return pick(g, "res.Get()", "res.Get()", "res.Get()", "helper.Get()", "helper.Get()", "res.Find()", "helper.MustOpen()")
}

// acquire declares or assigns a handle or blob, and leaves if that fails.
func (g *generator) acquire(sc scope, h holder, assign string) {
	switch n := g.rand.IntN(100); {
	case n < 55:
		g.emit("%s %s %s", h.expr, assign, g.plain(h.kind))
	case n < 62:
		g.emit("%s, _ %s %s", h.expr, assign, g.failing(h.kind))
		g.when(h.expr+" == nil", func() { g.leave(sc, "res.Failure{}") })
	default:
		err := "err"
		if !g.named || g.chance(30) {
			err = g.fresh("err")
			if assign == "=" {
				g.emit("var %s error", err)
			}
		}
		g.emit("%s, %s %s %s", h.expr, err, assign, g.failing(h.kind))
		g.check(sc, err)
	}
}

// check leaves if err is not nil.
func (g *generator) check(sc scope, err string) {
	if g.chance(10) {
		g.emit("helper.Must(%s)", err)
		return
	}
	g.when(err+" != nil", func() { g.leave(sc, err) })
}

// count acquires a new blob, or retains one that exists.
func (g *generator) count(sc scope) holder {
	blobs := among(sc.live, blob)
	if len(blobs) == 0 && g.chance(70) {
		return g.variable(sc, blob)
	}
	h := holder{expr: "shared", kind: blob, fixed: true}
	if len(blobs) > 0 {
		h = pick(g, blobs...)
	}
	g.use(h.expr)
	switch n := g.rand.IntN(100); {
	case n < 15 && h.guard == "":
		g.when("!"+h.expr+".TryRetain()", func() { g.leave(sc, "res.Failure{}") })
	case n < 30 && h.guard == "":
		kept := holder{expr: g.fresh("b"), kind: blob}
		g.emit("%s := helper.Keep(%s)", kept.expr, h.expr)
		g.declared(kept.expr)
		return kept
	default:
		g.when(h.guard, func() { g.emit("%s.Retain()", h.expr) })
	}
	return h
}

// lock takes a lock that is free, or else acquires a handle.
func (g *generator) lock(sc scope) holder {
	h := holder{expr: pick(g, "mu", "table.Mu"), kind: lock, fixed: true}
	if slices.ContainsFunc(sc.live, func(held holder) bool { return held.expr == h.expr }) {
		return g.variable(sc, handle)
	}
	g.use(h.expr)
	switch n := g.rand.IntN(100); {
	case n < 15:
		g.when("!"+h.expr+".TryLock()", func() { g.leave(sc, "res.Failure{}") })
	case n < 30:
		h.guard = g.stable(sc)
		g.when(h.guard, func() { g.emit("%s.Lock()", h.expr) })
	case n < 50 && h.expr == "table.Mu":
		g.within("if err := table.Enter(); err != nil", func() { g.leave(sc, "err") }, "")
	default:
		g.emit("%s.Lock()", h.expr)
	}
	return h
}

// structure declares a struct and fills some of its fields.
func (g *generator) structure(sc scope, k kind) holder {
	h := holder{expr: g.fresh("s"), kind: k, value: g.chance(50)}
	if k == owner && !g.nilTests && g.chance(25) {
		err := g.fresh("err")
		g.emit("%s, %s := helper.NewOwner()", h.expr, err)
		g.declared(h.expr)
		g.check(sc, err)
		h.value = false
		return h
	}
	typ := "helper.Owner"
	if k == box {
		typ = pick(g, "helper.Box", "struct{ A, B *res.Handle }")
	}
	if !h.value {
		typ = "&" + typ
	}
	switch g.rand.IntN(3) {
	case 0:
		g.emit("%s := %s{A: %s}", h.expr, typ, g.plain(handle))
	case 1:
		first := g.variable(sc, handle)
		g.emit("%s := %s{A: %s}", h.expr, typ, g.use(first.expr))
	default:
		g.emit("%s := %s{}", h.expr, typ)
		g.acquire(sc, h.field("A"), "=")
	}
	g.declared(h.expr)
	if g.chance(50) {
		g.acquire(sc.owing(h), h.field("B"), "=")
	}
	return h
}

func (h holder) field(name string) holder { return holder{expr: h.expr + "." + name, kind: handle} }

// collect appends new handles to a list, which sc holds.
func (g *generator) collect(sc scope, to holder) {
	if g.loops > 0 && g.chance(60) {
		g.loops--
		l := loop{label: g.fresh("loop"), owed: len(sc.owed)}
		sc.loops = add(sc.loops, l)
		g.label(l.label)
		g.emit("for oracle.More() {")
		defer g.emit("}")
	}
	if g.chance(35) {
		g.emit("%s = append(%[1]s, %s)", to.expr, g.plain(handle))
		return
	}
	h := holder{expr: g.fresh("h"), kind: handle, fixed: true}
	g.acquire(sc, h, ":=")
	if g.chance(30) {
		g.step(sc.owing(h))
	}
	g.emit("%s = append(%[1]s, %s)", to.expr, h.expr)
}
