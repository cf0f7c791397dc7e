// Package txn uses transactions that block all others until Commit or Discard.
package txn

import "fixtures/inferred/txn/kv"

// Wrong: a refused key leaves the transaction open.
func Put(db *kv.DB, key, value string) error {
	t := db.Begin() // want leak
	if err := t.Set(key, value); err != nil {
		return err
	}
	return t.Commit()
}

// Right: Discard after Commit does nothing.
func PutDiscarded(db *kv.DB, key, value string) error {
	t := db.Begin()
	defer t.Discard()
	if err := t.Set(key, value); err != nil {
		return err
	}
	return t.Commit()
}

// Wrong: a transaction that only reads must end too.
func Has(db *kv.DB, key string) bool {
	t := db.Begin() // want leak
	_, ok := t.Get(key)
	return ok
}

// Right: it ends.
func HasDiscarded(db *kv.DB, key string) bool {
	t := db.Begin()
	_, ok := t.Get(key)
	t.Discard()
	return ok
}

// Wrong: the skipped key keeps its transaction, and the next Begin blocks.
func Fill(db *kv.DB, keys []string) error {
	for _, key := range keys {
		t := db.Begin() // want leak
		if t.Set(key, "") != nil {
			continue
		}
		if err := t.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// Right: the skipped key is discarded.
func FillDiscarded(db *kv.DB, keys []string) error {
	for _, key := range keys {
		t := db.Begin()
		if t.Set(key, "") != nil {
			t.Discard()
			continue
		}
		if err := t.Commit(); err != nil {
			return err
		}
	}
	return nil
}
