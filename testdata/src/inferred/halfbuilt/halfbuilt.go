// Package halfbuilt has constructors that fail after one of their parts has started.
package halfbuilt

import "fixtures/inferred/halfbuilt/parts"

type Service struct {
	sweeper *parts.Sweeper
	store   *parts.Store
}

func (s *Service) Close() {
	if s.sweeper != nil {
		s.sweeper.Stop()
	}
	if s.store != nil {
		s.store.Close()
	}
}

// Wrong: the sweeper runs on when the store cannot be opened.
func New(name string) (*Service, error) {
	sweeper := parts.StartSweeper(name + ".tmp") // want leak
	store, err := parts.OpenStore(name)
	if err != nil {
		return nil, err
	}
	return &Service{sweeper: sweeper, store: store}, nil
}

// Right: it is stopped.
func NewStopped(name string) (*Service, error) {
	sweeper := parts.StartSweeper(name + ".tmp")
	store, err := parts.OpenStore(name)
	if err != nil {
		sweeper.Stop()
		return nil, err
	}
	return &Service{sweeper: sweeper, store: store}, nil
}

// Wrong: a failed check closes the store, but forgets the sweeper.
func NewChecked(name string) (*Service, error) {
	store, err := parts.OpenStore(name)
	if err != nil {
		return nil, err
	}
	s := &Service{store: store}
	s.sweeper = parts.StartSweeper(name + ".tmp") // want leak
	if err := store.Check(); err != nil {
		store.Close()
		return nil, err
	}
	return s, nil
}

// Right: the owner's Close undoes whatever has started.
func NewCheckedClosed(name string) (*Service, error) {
	store, err := parts.OpenStore(name)
	if err != nil {
		return nil, err
	}
	s := &Service{store: store}
	s.sweeper = parts.StartSweeper(name + ".tmp")
	if err := store.Check(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Wrong: the store stays open when its check fails.
func NewPlain(name string) (_ *Service, err error) {
	s := new(Service)
	if s.store, err = parts.OpenStore(name); err != nil { // want leak
		return nil, err
	}
	if err := s.store.Check(); err != nil {
		return nil, err
	}
	return s, nil
}

// Right: a deferred call closes the service on failure.
func NewPlainClosed(name string) (_ *Service, err error) {
	s := new(Service)
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if s.store, err = parts.OpenStore(name); err != nil {
		return nil, err
	}
	if err := s.store.Check(); err != nil {
		return nil, err
	}
	return s, nil
}
