package proptest

import "fmt"

// Effects are what a fix must keep in order, and what it must not pull the handle from under.
// The analysis promises nothing about them, so only the test of fixes switches them on. With
// them off, none of these methods draws a number, and a seed gives the functions that it always did.

// early emits what a function defers before it acquires anything.
func (g *generator) early() {
	if !g.features.Has(Effects) {
		return
	}
	for range g.rand.IntN(3) {
		switch g.rand.IntN(4) {
		case 0:
			g.emit("defer helper.Log(%d)", len(g.lines))
		case 1:
			g.emit("defer %s", g.reentry())
		default:
			g.writers = append(g.writers, g.fresh("w"))
			g.emit("%s := new(helper.Writer)", g.writers[len(g.writers)-1])
			g.emit("defer %s.Flush()", g.writers[len(g.writers)-1])
		}
	}
}

func (g *generator) reentry() string {
	return g.use(pick(g, "helper.Describe(mu)", "table.Describe()"))
}

// effect sometimes emits a call that only its place in the order tells from others.
func (g *generator) effect() {
	if !g.features.Has(Effects) || g.chance(65) {
		return
	}
	g.uses |= Effects
	call := g.reentry
	if g.chance(60) {
		call = func() string { return fmt.Sprintf("helper.Log(%d)", len(g.lines)) }
	}
	g.emit("%s%s", pick(g, "", "", "defer "), call())
}

// lend sometimes gives h to code that goes on using it. It returns what ends that, or "".
func (g *generator) lend(h holder) string {
	if !g.features.Has(Effects) || h.kind != handle || g.chance(65) {
		return ""
	}
	var end string
	switch n := g.rand.IntN(3); {
	case n == 0 && len(g.writers) > 0:
		w := pick(g, g.writers...)
		g.emit("%s.Reset(%s)", w, g.use(h.expr))
		end = w + ".Flush()"
	case n == 1:
		g.emit("helper.Watch(%s)", g.use(h.expr))
		end = "helper.Unwatch(" + h.expr + ")"
	default:
		job := g.fresh("job")
		g.emit("%s := helper.Start(%s)", job, g.use(h.expr))
		g.emit("_ = %s", job)
		end = job + ".Wait()"
	}
	if g.chance(30) {
		g.emit("defer %s", end)
		return ""
	}
	return end
}
