// Package refcount uses values that count their references in an atomic, and close at zero.
package refcount

import "fixtures/inferred/refcount/segment"

// Wrong: a failed read keeps the reference.
func Header(s *segment.Segment, p []byte) error {
	s.IncrRef() // want leak
	if _, err := s.ReadAt(p, 0); err != nil {
		return err
	}
	s.DecrRef()
	return nil
}

// Right: the reference is always dropped.
func HeaderDropped(s *segment.Segment, p []byte) error {
	s.IncrRef()
	defer s.DecrRef()
	if _, err := s.ReadAt(p, 0); err != nil {
		return err
	}
	return nil
}

// Wrong: a failed read drops the caller's reference as well as its own.
func Footer(s *segment.Segment, p []byte, off int64) error {
	s.IncrRef()
	defer s.DecrRef() // beyond double-release
	if _, err := s.ReadAt(p, off); err != nil {
		s.DecrRef()
		return err
	}
	return nil
}

// Right: one drop for one reference.
func FooterOnce(s *segment.Segment, p []byte, off int64) error {
	s.IncrRef()
	defer s.DecrRef()
	if _, err := s.ReadAt(p, off); err != nil {
		return err
	}
	return nil
}

// Wrong: there are two references, and only the goroutine drops one.
func Warm(name string) error {
	s, err := segment.Open(name) // want leak
	if err != nil {
		return err
	}
	s.IncrRef()
	go func() {
		defer s.DecrRef()
		s.ReadAt(make([]byte, 4096), 0)
	}()
	return nil
}

// Right: each side drops its own.
func WarmDropped(name string) error {
	s, err := segment.Open(name)
	if err != nil {
		return err
	}
	defer s.DecrRef()
	s.IncrRef()
	go func() {
		defer s.DecrRef()
		s.ReadAt(make([]byte, 4096), 0)
	}()
	return nil
}
