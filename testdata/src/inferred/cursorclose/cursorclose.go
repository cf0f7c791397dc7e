// Package cursorclose gets a cursor of the module's own type from an interface method.
// The function closes it after the walk, and not when a step fails.
package cursorclose

import (
	"io"
	"strings"

	"fixtures/inferred/cursorclose/catalog"
)

// Wrong: a failed step returns with the cursor open.
func Search(branches []catalog.Catalog, word string) ([]string, error) {
	var found []string
	for _, branch := range branches {
		cur, err := branch.Titles() // want leak
		if err != nil {
			return nil, err
		}
		for {
			title, err := cur.Next()
			if err == io.EOF {
				break
			}
			if err != nil {
				return nil, err
			}
			if strings.Contains(title, word) {
				found = append(found, title)
			}
		}
		cur.Close()
	}
	return found, nil
}

// Right.
func Find(branches []catalog.Catalog, word string) ([]string, error) {
	var found []string
	for _, branch := range branches {
		cur, err := branch.Titles()
		if err != nil {
			return nil, err
		}
		for {
			title, err := cur.Next()
			if err == io.EOF {
				break
			}
			if err != nil {
				cur.Close()
				return nil, err
			}
			if strings.Contains(title, word) {
				found = append(found, title)
			}
		}
		cur.Close()
	}
	return found, nil
}

// Right.
func First(c catalog.Catalog) (string, error) {
	cur, err := c.Titles()
	if err != nil {
		return "", err
	}
	defer cur.Close()
	return cur.Next()
}
