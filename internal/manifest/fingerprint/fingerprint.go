// Package fingerprint hashes specs, so that a reconciler can tell whether a spec has been edited.
//
// Running jobs carry their fingerprints, and a different fingerprint restarts a job. The results of this package must
// therefore never change. A new algorithm needs a new prefix, and must still compare stored fingerprints by the old
// one.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/manifest/limits"
)

// OfJSON hashes the meaning of a spec rather than its text. Key order, nulls, empty maps, empty lists and the notation
// of a quantity make no difference.
func OfJSON(spec json.RawMessage) string {
	// Validation rejects a spec that is nested too deeply, so its fingerprint only has to differ from others.
	if limits.Depth(spec) <= limits.MaxDepth {
		spec = json.RawMessage(canonicalize("", "", spec))
	}
	sum := sha256.Sum256(spec)
	return "v1:" + hex.EncodeToString(sum[:16])
}

// OfValue returns OfJSON of a Go value's JSON. The JSON omits zero values, so a client that writes zero values back
// into a spec does not change the fingerprint.
func OfValue[T any](spec T) string {
	raw, _ := json.Marshal(spec) //nolint:errchkjson // The value was decoded from JSON.
	return OfJSON(raw)
}

// canonicalize returns the canonical text of a JSON value, or "" if the value means the same as an absent one.
// key is the value's own key, and parentKey is the key of the map that holds the value.
func canonicalize(parentKey, key string, raw json.RawMessage) string {
	var (
		members map[string]json.RawMessage
		items   []json.RawMessage
	)
	switch {
	case string(raw) == "null":
		return ""
	case mayStartWith(raw, '{') && json.Unmarshal(raw, &members) == nil:
		return canonicalizeMap(key, members)
	case mayStartWith(raw, '[') && json.Unmarshal(raw, &items) == nil:
		return canonicalizeList(parentKey, key, items)
	}
	return canonicalizeScalar(parentKey, key, raw)
}

func canonicalizeMap(key string, members map[string]json.RawMessage) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if value := canonicalize(key, name, members[name]); value != "" {
			parts = append(parts, quoteJSON(name)+":"+value)
		}
	}
	// An empty selector selects everything, whereas an absent one selects nothing.
	isSelector := key == "labelSelector" || key == "namespaceSelector"
	if len(parts) == 0 && !isSelector {
		return ""
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func canonicalizeList(parentKey, key string, items []json.RawMessage) string {
	if len(items) == 0 {
		return ""
	}
	var parts []string
	for _, item := range items {
		parts = append(parts, canonicalize(parentKey, key, item))
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func canonicalizeScalar(parentKey, key string, raw json.RawMessage) string {
	isQuantity := parentKey == "requests" || parentKey == "limits" || key == "sizeLimit"
	if isQuantity {
		if quantity, err := limits.ParseQuantity(strings.Trim(string(raw), `"`)); err == nil {
			digits, exponent := quantity.AsCanonicalBytes(nil)
			return string(digits) + "e" + strconv.Itoa(int(exponent))
		}
	}
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return quoteJSON(text)
	}
	return string(raw)
}

// mayStartWith reports whether JSON starts with that byte or with white space. The check saves a futile decoding.
func mayStartWith(raw json.RawMessage, first byte) bool {
	return len(raw) > 0 && (raw[0] == first || raw[0] <= ' ')
}

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always marshals.
	return string(quoted)
}
