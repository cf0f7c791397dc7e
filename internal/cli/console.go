package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/pairlint/pairlint/internal/report"
)

// quiet is how long a run goes before it shows its progress.
const quiet = 500 * time.Millisecond

// A console is standard error. On a terminal it keeps a line of progress below
// what it prints. It is safe for concurrent use.
type console struct {
	file     *os.File
	terminal bool
	dir      string // messages name files from here

	mu      sync.Mutex
	status  string
	shown   bool
	midLine bool // the last write did not end its line
}

func newConsole(file *os.File) *console { return &console{file: file, terminal: isTerminal(file)} }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if len(p) > 0 {
		c.midLine = p[len(p)-1] != '\n'
	}
	return c.file.Write(p)
}

// say prints a message of pairlint's own.
func (c *console) say(message string) {
	for line := range strings.SplitSeq(strings.TrimSpace(c.shorten(message)), "\n") {
		fmt.Fprintln(c, "pairlint:", report.Printable(strings.ReplaceAll(line, "\t", "    ")))
	}
}

// shorten drops the working directory from the file names in message.
func (c *console) shorten(message string) string {
	if filepath.Dir(c.dir) == c.dir || c.dir == "" {
		return message
	}
	prefix := regexp.MustCompile(`(?m)(^|\s)` + regexp.QuoteMeta(c.dir+string(filepath.Separator)))
	return prefix.ReplaceAllString(message, "$1")
}

// track shows the progress of a run until stop is called.
func (c *console) track() (progress func(done, total int), stop func()) {
	if !c.terminal {
		return nil, func() {}
	}
	c.setStatus("loading packages")
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait := quiet; ; wait = quiet / 5 {
			select {
			case <-done:
				return
			case <-time.After(wait):
				c.draw()
			}
		}
	})
	progress = func(done, total int) { c.setStatus(fmt.Sprintf("analysed %d of %d packages", done, total)) }
	return progress, func() {
		close(done)
		drawing.Wait()
		_, _ = c.Write(nil) // erases the line
	}
}

func (c *console) setStatus(status string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status = status
}

func (c *console) draw() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.midLine {
		fmt.Fprintf(c.file, "\r\x1b[Kpairlint: %s", c.status)
		c.shown = true
	}
}

func (c *console) erase() {
	if c.shown {
		fmt.Fprint(c.file, "\r\x1b[K")
		c.shown = false
	}
}
