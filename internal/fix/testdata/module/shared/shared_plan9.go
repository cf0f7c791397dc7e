package shared

import "os"

type volume string

func (v volume) Name() string          { return string(v) }
func open(path string) (volume, error) { return volume(path), nil }
func asFile(volume) *os.File           { return nil }
func inspect(f *os.File)               { kept = f }
func abort()                           { mu.Unlock() }
