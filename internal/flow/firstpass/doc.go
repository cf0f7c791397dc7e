// Package firstpass reads each function once, with no regard to paths, before any run: what it can assign, what it can
// do with each parameter, and whether it is pure. So those are whole for a function in a cycle of calls, or past a budget.
//
// It imports model and the layers below. It reads the summaries of other packages, and asks for none of its own, so no
// answer depends on what has been run. A [Pass] changes only itself, and is not safe for concurrent use.
//
// Each answer is about some path or other, reachable or not, and covers the literals in the function and its static callees. In
//
//	func (s *Server) adopt(f *File, name *string, opts *Options) {
//		if opts.Verbose { log.Print(*name) }
//		s.file = f
//	}
//
// the writes have "file". Only f moves. What s points to is changed, and so may f be by whoever finds it there. All but f are used.
package firstpass
