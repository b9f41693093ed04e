package generators

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/test/documented"
)

func TestReplaceBetweenMarkers(t *testing.T) {
	const (
		start      = "<!-- generated from test/documented/a.go -->\n"
		otherStart = "<!-- generated from test/documented/b.go -->\n"
		end        = "<!-- end generated -->\n"
		upToDate   = start + "\nnew\n\n" + end
	)
	cases := map[string]struct{ page, want, wantErr string }{
		"nothing between the markers": {page: start + end, want: upToDate},
		"an up-to-date table":         {page: upToDate, want: upToDate},
		"an outdated table among other text": {
			page: "before\n" + start + "old\n" + end + "after\n" + otherStart + "other\n" + end,
			want: "before\n" + upToDate + "after\n" + otherStart + "other\n" + end,
		},
		"no start marker":   {page: otherStart + end, wantErr: "occurs 0 times"},
		"two start markers": {page: upToDate + upToDate, wantErr: "occurs 2 times"},
		"no end marker":     {page: start + "text\n", wantErr: "must be followed by"},
		"only the end marker of a later table": {
			page:    start + "text\n" + otherStart + end,
			wantErr: "must be followed by",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			got, err := replaceBetweenMarkers(c.page, "a.go", "new\n")
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if c.wantErr != "" && (err == nil || !strings.Contains(err.Error(), c.wantErr)) {
				t.Errorf("got the error %v, want one with %q", err, c.wantErr)
			}
		})
	}
}

func TestListsBecomeTables(t *testing.T) {
	cases := map[string]struct {
		table markdownTable
		want  string
	}{
		"keys with and without a default": {
			table: keyTable([]documented.ConfigKey{{Name: "a", Default: "1 s", Effect: "Waits"}, {Name: "b", Effect: "Caps"}}),
			want:  "| Key | Default | Effect |\n|---|---|---|\n| `a` | `1 s` | Waits |\n| `b` | none | Caps |\n",
		},
		"fields that share a reason": {
			table: fieldTable("Field", "Why", documented.FieldGroups{{Fields: []string{"a", "b"}, Reason: "Unused"}}),
			want:  "| Field | Why |\n|---|---|\n| `a`, `b` | Unused |\n",
		},
		"a cell with a vertical bar": {
			table: differenceTable([]documented.Difference{{Name: "Pipes", Reason: "a|b"}}),
			want:  "| Difference | Reason |\n|---|---|\n| Pipes | a\\|b |\n",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if got := c.table.String(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestPagesShowTheCurrentLists(t *testing.T) {
	repository := os.DirFS("../..")
	pages, err := DocumentedLists(repository)
	if err != nil {
		t.Fatal(err)
	}
	for page, want := range pages {
		got, err := fs.ReadFile(repository, page)
		if err != nil {
			t.Fatal(err)
		}
		if string(got) != want {
			t.Errorf("%s differs from test/documented; edit the list there, and run make generate", page)
		}
	}
}

func TestEachFileOfListsIsShownOnOnePage(t *testing.T) {
	files, err := fs.Glob(os.DirFS("../.."), "test/documented/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared []string
	for _, file := range files {
		if name := path.Base(file); name != "documented.go" && !strings.HasSuffix(name, "_test.go") {
			declared = append(declared, name)
		}
	}

	var shown []string
	for _, list := range documentedLists() {
		shown = append(shown, list.source)
	}
	slices.Sort(shown)
	if !slices.Equal(shown, declared) {
		t.Errorf("the pages show the lists of %q, but test/documented has %q", shown, declared)
	}
}
