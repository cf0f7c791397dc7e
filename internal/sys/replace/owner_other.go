//go:build !unix

package replace

import "io/fs"

func keepOwner(string, fs.FileInfo) {}
