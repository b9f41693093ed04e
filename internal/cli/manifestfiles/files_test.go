package manifestfiles

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range []string{
		"jobs/a.yaml", "jobs/b.JSON", "jobs/c.txt", "jobs/more/d.yml", "jobs/.git/e.yaml", "docs/f.md",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		argument    string
		isRecursive bool
		want        string
		wantErr     string
	}{
		"a file of any type":    {argument: "jobs/c.txt", want: "jobs/c.txt"},
		"a missing file":        {argument: "absent.yaml", want: "absent.yaml"},
		"a directory":           {argument: "jobs", want: "jobs/a.yaml jobs/b.JSON"},
		"a tree":                {argument: "jobs", isRecursive: true, want: "jobs/a.yaml jobs/b.JSON jobs/more/d.yml"},
		"a pattern":             {argument: "jobs/*.yaml", want: "jobs/a.yaml"},
		"an unmatched pattern":  {argument: "*.yaml", wantErr: "no file matches"},
		"no manifests anywhere": {argument: "docs", wantErr: "holds no .yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			files, err := Find(c.argument, c.isRecursive)
			got := strings.Join(files, " ")
			if got != c.want || (err != nil) != (c.wantErr != "") || !strings.Contains(fmt.Sprint(err), c.wantErr) {
				t.Errorf("got %q, %v; want %q, %q", got, err, c.want, c.wantErr)
			}
		})
	}
}
