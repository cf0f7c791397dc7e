package shared

import "io"

type source = io.Reader
