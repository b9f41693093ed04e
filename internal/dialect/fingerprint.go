package dialect

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/bounds"
)

// Fingerprint identifies a spec by what it says and not by how it is spelt: key order, empty maps and lists,
// nulls and the form of a quantity make no difference.
//
// Running jobs carry their fingerprint, and another one restarts them. So version 1 never changes; a new way to
// compute it needs a new prefix, and must go on comparing a stored fingerprint by the old way.
func Fingerprint(spec json.RawMessage) string {
	// One that is too deep is refused, and needs only to differ from the others.
	if bounds.Depth(spec) <= bounds.MostDepth {
		spec = json.RawMessage(canonical("", "", spec))
	}
	sum := sha256.Sum256(spec)
	return "v1:" + hex.EncodeToString(sum[:16])
}

// FingerprintOf is Fingerprint of a Go value, so a client that writes zero values back makes no edit.
func FingerprintOf[T any](spec T) string {
	raw, _ := json.Marshal(spec) //nolint:errchkjson // It has been read from JSON.
	return Fingerprint(raw)
}

// canonical returns one spelling for the JSON value under key, which is empty if the value says nothing.
func canonical(parent, key string, raw json.RawMessage) string {
	var (
		members map[string]json.RawMessage
		items   []json.RawMessage
		text    string
		parts   []string
	)
	switch {
	case string(raw) == "null":
		return ""
	case mayStartWith(raw, '{') && json.Unmarshal(raw, &members) == nil:
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if value := canonical(key, name, members[name]); value != "" {
				parts = append(parts, quote(name)+":"+value)
			}
		}
		// An empty selector selects everything, and an absent one nothing.
		if len(parts) == 0 && key != "labelSelector" && key != "namespaceSelector" {
			return ""
		}
		return "{" + strings.Join(parts, ",") + "}"
	case mayStartWith(raw, '[') && json.Unmarshal(raw, &items) == nil:
		if len(items) == 0 {
			return ""
		}
		for _, item := range items {
			parts = append(parts, canonical(parent, key, item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}

	if parent == "requests" || parent == "limits" || key == "sizeLimit" {
		if quantity, err := bounds.Quantity(strings.Trim(string(raw), `"`)); err == nil {
			digits, exponent := quantity.AsCanonicalBytes(nil)
			return string(digits) + "e" + strconv.Itoa(int(exponent))
		}
	}
	if json.Unmarshal(raw, &text) == nil {
		return quote(text)
	}
	return string(raw)
}

// mayStartWith saves decoding a value as what it cannot be.
func mayStartWith(raw json.RawMessage, first byte) bool {
	return len(raw) > 0 && (raw[0] == first || raw[0] <= ' ')
}
