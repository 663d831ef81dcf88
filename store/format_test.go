package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// Each testdata/format-N is a crawl as a release wrote it, and format-N.json is
// all that this release read from it.
func TestReleasedFormatsOpenWhole(t *testing.T) {
	for version := 1; version <= formatVersion; version++ {
		fixture, dir := filepath.Join("testdata", fmt.Sprint("format-", version)), t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(fixture)); err != nil {
			t.Fatal(err)
		}
		s := must(Edit(dir))
		defer s.Close()
		if err := s.Check(); err != nil {
			t.Fatal(err)
		}
		var want, got any
		if err := json.Unmarshal(must(json.Marshal(everything(s))), &got); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(must(os.ReadFile(fixture+".json")), &want); err != nil {
			t.Fatal(err)
		}
		holds(t, fixture, got, want)
	}
}

func everything(s *Store) map[string]any {
	all := map[string]any{"site": s.Site(), "notes": must(Notes[any](s, "")), "robots": must(s.RobotsVersions(s.Site()))}
	for _, run := range must(s.Runs()) {
		all[fmt.Sprint("run ", run.Number)] = []any{run, must(s.Robots(run.Number))}
		for rec, err := range s.Records(run.Number) {
			r := must(rec, err)
			all[fmt.Sprint("run ", run.Number, " ", r.URL)] = []any{
				r, must(s.Header(r.Header)), string(must(s.Bytes(r.Body))), must(s.Facts(r.Facts)), must(s.Sitemap(r.Sitemap)),
				string(must(s.Bytes(r.Render.HTML))), must(s.Facts(r.Render.Facts)), must(s.Rendering(r.Render.Details)),
			}
		}
	}
	return all
}

// holds compares JSON values. Objects in got may have more keys, as later releases add fields.
func holds(t *testing.T, path string, got, want any) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			holds(t, path+"/"+key, object[key], value)
		}
		return
	case []any:
		if list, _ := got.([]any); len(list) == len(want) {
			for i := range want {
				holds(t, fmt.Sprint(path, "/", i), list[i], want[i])
			}
			return
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %v, want %v", path, got, want)
	}
}
