package settings

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Enclosing returns the nearest directory at or above dir that holds name, or "".
func Enclosing(dir, name string) string {
	for {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Foreign reports whether the package in dir is someone else's: a copy in the
// module cache or in a vendor directory. A module that is replaced by a
// directory has a version too, and is not foreign.
func Foreign(dir, importPath, moduleVersion string) bool {
	dir = filepath.ToSlash(dir)
	return moduleVersion != "" && (strings.Contains(dir, "@v") || strings.HasSuffix(dir, "/vendor/"+importPath))
}

// ProjectRoot returns the top of the workspace or else the module that holds dir, or "".
func ProjectRoot(dir string) string {
	return cmp.Or(Enclosing(dir, "go.work"), Enclosing(dir, "go.mod"))
}

// SkippedByGo reports whether "./..." passes over a directory of that name.
func SkippedByGo(name string) bool {
	return name == "vendor" || name == "testdata" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

// Walk calls visit for root and the directories below it that can hold packages, in order, with the names of their
// files. It enters those of a directory only if visit returns true, and passes over what it cannot read.
func Walk(root string, visit func(dir string, files []string) (enter bool)) {
	entries, _ := os.ReadDir(root)
	var dirs, files []string
	for _, e := range entries {
		switch name := e.Name(); {
		case !e.IsDir():
			files = append(files, name)
		case !SkippedByGo(name) && name != "node_modules":
			dirs = append(dirs, name)
		}
	}
	if visit(root, files) {
		for _, name := range dirs {
			Walk(filepath.Join(root, name), visit)
		}
	}
}
