package decode

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	kjson "sigs.k8s.io/json"

	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/limits"
	"stoker.dev/stoker/internal/status/messages"
)

// maxQuotedValueLength limits how much of an invalid value a finding quotes.
const maxQuotedValueLength = 80

// reportInvalidValue adds an error for the value in raw that made decoding into T fail with decodeErr.
func reportInvalidValue[T any](raw json.RawMessage, field string, decodeErr error, findings *finding.List) {
	failsToDecode := func(value json.RawMessage) bool {
		return kjson.UnmarshalCaseSensitivePreserveInts(limits.InvalidateHugeQuantities(value), new(T)) != nil
	}
	path, value := findInvalidValue(field, raw, failsToDecode)
	findings.AddError(path, describeValue(path, value)+" is not what this field takes", remedyFor(decodeErr))
}

// findInvalidValue returns the path and the text of the smallest part of raw that fails to decode, by trying each
// member and each item alone. The decoder's own error does not say where an invalid quantity or time was.
func findInvalidValue(
	path string, raw json.RawMessage, failsToDecode func(json.RawMessage) bool,
) (string, json.RawMessage) {
	failsBetween := func(prefix, suffix string) func(json.RawMessage) bool {
		return func(part json.RawMessage) bool { return failsToDecode(json.RawMessage(prefix + string(part) + suffix)) }
	}

	// If even an empty map or list fails, the container itself has the wrong type, and its contents do not matter.
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) == nil && !failsToDecode(json.RawMessage("{}")) {
		for _, key := range slices.Sorted(maps.Keys(members)) {
			failsAsMember := failsBetween("{"+fieldpath.Quote(key)+":", "}")
			if failsAsMember(members[key]) {
				return findInvalidValue(fieldpath.Child(path, key), members[key], failsAsMember)
			}
		}
	}
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) == nil && !failsToDecode(json.RawMessage("[]")) {
		failsAsItem := failsBetween("[", "]")
		for i, item := range items {
			if failsAsItem(item) {
				return findInvalidValue(fieldpath.Index(path, i), item, failsAsItem)
			}
		}
	}
	return path, raw
}

// confidentialPath matches the paths of fields whose values may be secrets.
var confidentialPath = regexp.MustCompile(`Conf(iguration)?\b|\.env|\.arg|Args|\.command|Options$|Overrides`)

// describeValue names a value for a message. It quotes only a scalar that cannot be a secret.
func describeValue(path string, value json.RawMessage) string {
	switch {
	case strings.HasPrefix(string(value), "{"):
		return "a map"
	case strings.HasPrefix(string(value), "["):
		return "a list"
	case confidentialPath.MatchString(path):
		return "the value"
	}
	return messages.Shorten(string(value), maxQuotedValueLength)
}

// remedyFor says what to write in place of the value that the decoder rejected. It reads the error's text, because the
// error's type is internal to the decoder's package.
func remedyFor(decodeErr error) string {
	_, goType, isTypeMismatch := strings.Cut(decodeErr.Error(), " of type ")
	switch {
	case !isTypeMismatch && strings.Contains(decodeErr.Error(), "quantit"):
		return "write a quantity, such as 500m or 2Gi"
	case goType == "string":
		return "write text, in quotes if it looks like a number or a boolean"
	case goType == "bool":
		return "write true or false"
	case strings.HasPrefix(goType, "int"):
		return "write a whole number that fits an " + goType
	case strings.HasPrefix(goType, "[]"):
		return "write a list"
	case isTypeMismatch:
		return "write a map"
	}
	return "see `kubectl explain` for its form"
}
