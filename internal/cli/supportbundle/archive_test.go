package supportbundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"slices"
	"testing"
)

func readArchive(t *testing.T, compressed io.Reader) map[string]string {
	t.Helper()
	uncompressed, err := gzip.NewReader(compressed)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	archive := tar.NewReader(uncompressed)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		content, readErr := io.ReadAll(archive)
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		files[header.Name] = string(content)
	}
}

func TestValueFromALaterObjectIsRedactedInEveryFile(t *testing.T) {
	var b bundle
	b.addText("operator.log", "cannot reach hush-database\n")
	addObject(&b, "job.yaml", map[string]map[string]string{"sparkConf": {"db.url": "hush-database"}})
	addObject(&b, "events.yaml", []eventSummary(nil))
	b.recordGap("the operators", nil)
	b.recordGap("the jobs", errors.New("hush-database is down"))

	var archive bytes.Buffer
	names, err := b.writeArchive(&archive)
	if want := []string{"operator.log", "job.yaml", "gaps.txt"}; err != nil || !slices.Equal(names, want) {
		t.Fatalf("got %v, %v; want %v", names, err, want)
	}
	want := map[string]string{
		"stoker-report/operator.log": "cannot reach [redacted]\n",
		"stoker-report/job.yaml":     "sparkConf:\n  db.url: '[redacted]'\n",
		"stoker-report/gaps.txt":     "the jobs: [redacted] is down\n",
	}
	if got := readArchive(t, &archive); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
