package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/tiptoe-crawler/tiptoe/internal/atomicfile"
)

const screenshotDir = "screenshots"

// PutScreenshot saves a PNG as a file that people can open, and names it.
func (s *Store) PutScreenshot(png []byte) (string, error) {
	if len(png) == 0 {
		return "", nil
	}
	dir := filepath.Join(s.dir, screenshotDir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	name := fmt.Sprintf("%016x.png", xxhash.Sum64(png))
	return name, atomicfile.WriteBytes(filepath.Join(dir, name), png)
}

// Screenshot reads the PNG that PutScreenshot named.
func (s *Store) Screenshot(name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(s.dir, screenshotDir, filepath.Base(name)))
}

// dropScreenshots removes what PutScreenshot saved, but for the names to keep.
func (s *Store) dropScreenshots(keep map[string]bool) (err error) {
	dir := filepath.Join(s.dir, screenshotDir)
	names, _ := fs.Glob(os.DirFS(dir), "????????????????.png") // dir may hold "[" or "*", so it is no part of the pattern
	for _, name := range names {
		if !keep[name] {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}
