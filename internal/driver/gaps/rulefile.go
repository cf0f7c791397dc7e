package gaps

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// settingsName matches what else a tool's settings are commonly called. Without the dot in front, a JSON file is a
// report and a file with no extension the program.
var settingsName = regexp.MustCompile(
	`^(\.pairlint(rc)?(\.(json|toml\.txt))?|[._]?pairlint(rc|\.config)?\.(toml|ya?ml|ini|cfg|conf))$`)

// MisnamedRuleFile returns a warning if options leave the rule file to be searched for from dir, there is none, and
// a file on the way to the top of the project has nearly its name.
func MisnamedRuleFile(options settings.Options, dir string) []string {
	if found, err := rules.Find(dir); found != "" || err != nil || options.From(dir).Config != "" {
		return nil
	}
	for top := projectTop(dir); ; dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir) // the search has passed it
		for _, e := range entries {
			if name := strings.ToLower(e.Name()); !e.IsDir() && resemblesRuleFile(name) {
				const why = "the rule file is named " + rules.FileName + ", and is in TOML"
				return []string{filepath.Join(dir, e.Name()) + " is not read: " + why}
			}
		}
		if dir == top || dir == filepath.Dir(dir) {
			return nil
		}
	}
}

func resemblesRuleFile(name string) bool {
	isBackup := strings.HasPrefix(name, rules.FileName) && name != rules.FileName
	return settingsName.MatchString(name) || !isBackup && levenshtein.ComputeDistance(name, rules.FileName) <= 2
}

// projectTop returns the top of the repository that holds dir, or else that of its workspace or module.
func projectTop(dir string) string {
	return cmp.Or(settings.Enclosing(dir, ".git"), settings.ProjectRoot(dir), dir)
}
