package manifest

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestRead(t *testing.T) {
	const (
		a, b         = "apiVersion: v1\nkind: A\n", "apiVersion: v1\nkind: B\n"
		jsonA, jsonB = `{"apiVersion": "v1", "kind": "A"}`, "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"B\"\n}"
	)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + "---\n" + b)
	for name, c := range map[string]struct{ text, want string }{
		"nothing":         {"# only a comment\n", ""},
		"documents":       {"---\n" + a + "--- # next\n\n---\n" + b + "---\n", "A B"},
		"CRLF and a BOM":  {"\uFEFF" + strings.ReplaceAll("---\n"+a+"---\n"+b, "\n", "\r\n"), "A B"},
		"UTF-16":          {utf16, "A B"},
		"JSON with a BOM": {"\uFEFF" + jsonB, "B"},
		"a JSON stream":   {jsonA + "\n" + jsonB, "A B"},
		"JSON and YAML":   {jsonA + "\n---\n" + b, "A B"},
		"flow YAML":       {"{apiVersion: v1, kind: A}", "A"},
		"nested lists":    {`{"apiVersion": "v1", "kind": "List", "items": [` + jsonA + `, {"kind": "List", "items": [` + jsonB + `]}]}`, "A B"},
		"a typed list":    {"{apiVersion: v1, kind: AList, items: [{metadata: {name: x}}]}", "A"},
		"not a list":      {"{apiVersion: v1, kind: AllowList, spec: {}}", "AllowList"},
	} {
		documents, err := Read(strings.NewReader(c.text))
		var kinds []string
		for _, document := range documents {
			kinds = append(kinds, document.Kind)
		}
		if got := strings.Join(kinds, " "); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}

	for text, want := range map[string]string{
		a + "---\nkind: [\n": "document 2",
		"just: data\n":       "apiVersion and a kind",
		"- a\n- list\n":      "apiVersion and a kind",
		"{apiVersion: v1, kind: List, items: [7]}": "in the List",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error that says %q", text, err, want)
		}
	}
}
