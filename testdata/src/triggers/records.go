package triggers

import "sync"

type recordHeader struct{ Type int }

type record interface{ Header() *recordHeader }

type aliasRecord struct {
	recordHeader
	target string
}

func (a *aliasRecord) Header() *recordHeader { return &a.recordHeader }

// Right: the header has said what the type is.
func AliasOf(mu *sync.Mutex, r record) (target string) {
	mu.Lock()
	if r.Header().Type == 5 {
		target = r.(*aliasRecord).target
	}
	mu.Unlock()
	return target
}

func ofType(all []record, kind int) (some []record) {
	for _, r := range all {
		if r.Header().Type == kind {
			some = append(some, r)
		}
	}
	return some
}

func firstAlias(all []record) string { return ofType(all, 5)[0].(*aliasRecord).target }

// Right: the helper knows what it asked for.
func FirstAlias(mu *sync.Mutex, all []record) string {
	mu.Lock()
	target := firstAlias(all)
	mu.Unlock()
	return target
}
