package jsonmerge

import (
	"encoding/json"
	"fmt"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

func TestMerge(t *testing.T) {
	for _, c := range []struct{ base, over, byPosition, byName string }{
		{"{a: 1, b: {c: 1}}", "{a: null, b: {d: 2}}", "{a: 1, b: {c: 1, d: 2}}", "{a: 1, b: {c: 1, d: 2}}"},
		{
			"{a: {b: 1}, c: [1], d: null}", "{a: [1], c: 2, d: {e: 1}}", "{a: [1], c: 2, d: {e: 1}}",
			"{a: [1], c: 2, d: {e: 1}}",
		},
		{
			"[{name: a, v: 1}, {name: b}]", "[{name: b, w: 2}]", "[{name: b, v: 1, w: 2}, {name: b}]",
			"[{name: a, v: 1}, {name: b, w: 2}]",
		},
		{
			"[{name: a}]", "[{name: b, v: 1}, {name: b, w: 2}]", "[{name: b, v: 1}, {name: b, w: 2}]",
			"[{name: a}, {name: b, v: 1, w: 2}]",
		},
		{"[{name: a}, {v: 1}]", "[{name: b}]", "[{name: b}, {v: 1}]", "[{name: b}, {v: 1}]"},
		{"[{name: a}]", "[{v: 1}, 2]", "[{name: a, v: 1}, 2]", "[{name: a, v: 1}, 2]"},
		{"{a: [], b: {}}", "{a: [], b: {}}", "{a: [], b: {}}", "{a: [], b: {}}"},
	} {
		for strategy, want := range map[ListStrategy]string{ByPosition: c.byPosition, ByName: c.byName} {
			got := Merge(json.RawMessage(h.JSON(c.base)), json.RawMessage(h.JSON(c.over)), strategy)
			h.Expect(t, fmt.Sprintf("%s under %s, strategy %d", c.base, c.over, strategy), string(got), h.JSON(want))
		}
	}
}
