package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
)

// A Node is a package, or a variant of one that is compiled for a test.
type Node struct {
	ImportPath, Dir   string
	Imports, CgoFiles []string
	Standard          bool
}

// Graph returns the packages that patterns match, their tests, and all that those import. Each comes after its imports.
func (b Build) Graph(ctx context.Context, patterns []string) ([]Node, error) {
	flags := []string{"-e", "-deps", "-test", "-json=ImportPath,Dir,Imports,CgoFiles,Standard", "--"}
	out, _, err := output(b.Command(ctx, "list", append(flags, patterns...)...))
	if err != nil {
		return nil, err
	}
	var nodes []Node
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var n Node
		if err := dec.Decode(&n); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}
