//go:build !plan9

package shared

import "os"

type source = *os.File
