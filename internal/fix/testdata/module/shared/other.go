//go:build !plan9

package shared

import "os"

func open(path string) (*os.File, error) { return os.Open(path) }
func asFile(f *os.File) *os.File         { return f }
func inspect(f *os.File)                 { f.Stat() }
func abort()                             {}
