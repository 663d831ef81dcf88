// Findchrome exits with 1 if tiptoe would find no browser. The Makefile runs it.
package main

import (
	"os"

	"github.com/tiptoe-crawler/tiptoe/render"
)

func main() {
	if _, err := render.Find(os.Getenv("TIPTOE_CHROME")); err != nil {
		os.Exit(1)
	}
}
