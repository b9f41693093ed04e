package manifest

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"stoker.dev/stoker/internal/manifest/limits"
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
		"nested lists": {`{"apiVersion": "v1", "kind": "List", "items": [` + jsonA + `,
			{"kind": "List", "items": [` + jsonB + `]}]}`, "A B"},
		"a typed list": {"{apiVersion: v1, kind: AList, items: [{metadata: {name: x}}]}", "A"},
		"not a list":   {"{apiVersion: v1, kind: AllowList, spec: {}}", "AllowList"},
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

func TestLineOfEachField(t *testing.T) {
	const text = `# A comment.
---
{apiVersion: v1, kind: A}
---

--- # An empty document has gone before.
apiVersion: v1
kind: B
shared: &shared
  memory: 1g
spec:
  driver:
    <<: *shared
    cores: 1
    cores: 2
  conf:
    a.b: 1
    a:
      b.c: 2
  list:
    - name: first
    - name: second
---
{"apiVersion": "v1", "kind": "C", "note": "\ud83d\ude00"}

{"apiVersion": "v1", "kind": "List", "items": [
  {"apiVersion": "v1",
   "kind": "D"}]}
`
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		documents, err := Read(strings.NewReader(saved))
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			document int
			field    string
			want     int
		}{
			{0, "kind", 3},
			{1, "", 7},
			{1, "spec.driver.memory", 10},
			{1, "spec.driver.cores", 15},
			{1, "spec.driver.absent", 12},
			{1, `spec.conf["a.b"]`, 17},
			{1, "spec.list[1].name", 22},
			{2, "kind", 24},
			{3, "kind", 28},
		} {
			if got := documents[c.document].Line(c.field); got != c.want {
				t.Errorf("%q of document %d is on line %d, want %d", c.field, c.document, got, c.want)
			}
		}
		if got := strings.Join(documents[1].DuplicateFields(), " "); got != "spec.driver.cores" {
			t.Errorf("the duplicate fields are %q", got)
		}
	}
}

func TestReadRejectsOversizedInput(t *testing.T) {
	const head = "apiVersion: v1\nkind: A\n"
	aliasBomb := []string{head, "a0: &a0 [x, x]\n"}
	for i := 1; i < 60; i++ {
		aliasBomb = append(aliasBomb, fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1))
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	// Each such document is within the limit, but six together exceed it.
	longAliases := head + "a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a, ", 100) + "]\n---\n"
	for name, c := range map[string]struct{ text, want string }{
		"aliases of aliases": {strings.Join(aliasBomb, ""), "the aliases expand to more than 32 MiB"},
		"long aliases":       {strings.Repeat(longAliases, 6), "document 6: line 29: the aliases"},
		"an alias of itself": {head + "a: &a [*a]\n", "line 3: maps and lists are nested more than 100 deep"},
		"deep YAML":          {head + "a: " + nested(limits.MaxDepth), "nested more than"},
		"deep JSON": {
			`{"apiVersion": "v1", "kind": "A", "a": ` + nested(limits.MaxDepth) + "}", "nested more than",
		},
		"too deep to parse":   {nested(100_000), "nested more than"},
		"a late syntax error": {head + "---\n" + head + "a: b: c\n", "line 6: this is not valid YAML"},
	} {
		if _, err := Read(strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error that says %q", name, err, c.want)
		}
	}
	if _, err := Read(rand.Reader); err == nil || !strings.Contains(err.Error(), "larger than 32 MiB") {
		t.Errorf("an endless input: got %v", err)
	}
	if _, err := Read(
		strings.NewReader(head + "a: " + nested(limits.MaxDepth-1) + "\nb: '" + nested(2*limits.MaxDepth) + "'"),
	); err != nil {
		t.Errorf("just within the limit: got %v", err)
	}
}
