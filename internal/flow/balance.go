package flow

// adjust changes the balance of a handle that is not the tracked one.
func (r *run) adjust(s *state, handle *term, pair string, by int) {
	if r.goal.isOwed() {
		s.adjust(handle, pair, by)
	}
}

func (s *state) adjust(handle *term, pair string, by int) {
	for i := range s.balances {
		if b := &s.balances[i]; b.handle == handle.identity() && b.pair == pair {
			if b.count = max(-2, min(2, b.count+by)); b.opened && pair != "" {
				b.count = max(b.count, 0) // a release too many is no sign that the caller held it
			}
			return
		}
	}
	const maxBalances = 8
	if len(s.balances) == maxBalances {
		s.balances = s.balances[1:]
	}
	s.balances = append(s.balances, balance{handle.identity(), handle, handle.lastField(), pair, by, by > 0})
}

func (s *state) balanceOf(handle *term, pair string) int {
	for _, b := range s.balances {
		if b.handle == handle.identity() && b.pair == pair {
			return b.count
		}
	}
	return 0
}
