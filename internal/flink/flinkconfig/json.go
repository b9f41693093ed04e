package flinkconfig

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/manifest/finding"
)

// keyClearedKeys is an internal entry that lists the keys which a spec sets to an empty value. An empty value clears
// an administrator's default. The cleared keys have no entries of their own, so that they stay out of the
// fingerprint. No manifest can write this key, because it contains a space.
const keyClearedKeys = OperatorPrefix + "cleared keys"

// FromJSON flattens a JSON object, which may be nested, into options with dotted keys. field is the path of the object
// in the manifest. A number keeps the form in which it was written, and null means unset.
func FromJSON(field string, raw json.RawMessage, findings *finding.List) Config {
	config := Config{}
	config.addJSON("", field, raw, findings)
	return config
}

func (c Config) addJSON(key, field string, raw json.RawMessage, findings *finding.List) {
	var (
		members map[string]json.RawMessage
		items   []json.RawMessage
	)
	switch {
	case len(raw) == 0:
	case json.Unmarshal(raw, &members) == nil:
		for _, name := range slices.Sorted(maps.Keys(members)) {
			memberKey := strings.TrimPrefix(key+"."+name, ".")
			c.addJSON(memberKey, fmt.Sprintf("%s[%q]", field, name), members[name], findings)
		}
	case key == "":
		findings.AddError(field, "this is not a map", "write each option as key: value")
	case strings.ContainsAny(key, ": #\t\r\n"):
		findings.AddError(field, "no option's key has a colon, a # or space in it", "correct the key")
	case json.Unmarshal(raw, &items) == nil:
		c.addJSONList(key, field, items)
	case scalarText(raw) != "":
		c[key] = Value{Text: scalarText(raw), Field: field}
	default:
		c.markCleared(key)
	}
}

func (c Config) addJSONList(key, field string, items []json.RawMessage) {
	if len(items) == 0 {
		c.markCleared(key)
	}
	c.SetList(key, itemTexts(items), field)

	// These are lists of maps. Within a YAML list, Flink cannot read a map that is written in Flink's own syntax, so
	// the whole list is kept as text.
	if strings.HasSuffix(key, ".tolerations") || strings.HasSuffix(key, ".secretKeyRef") {
		c.Set(key, c[key].Text, field)
	}
}

func (c Config) markCleared(key string) {
	c[keyClearedKeys] = Value{Items: append(c[keyClearedKeys].Items, key)}
}

// scalarText returns the content of a JSON string, and any other JSON value as it is written.
func scalarText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

func scalarTexts(members map[string]json.RawMessage) map[string]string {
	texts := map[string]string{}
	for name, value := range members {
		texts[name] = scalarText(value)
	}
	return texts
}

// itemTexts returns the items of a JSON list. An object, such as a toleration, is written in Flink's syntax for maps.
func itemTexts(items []json.RawMessage) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		var members map[string]json.RawMessage
		if json.Unmarshal(item, &members) == nil {
			texts[i] = joinPairs(scalarTexts(members))
		} else {
			texts[i] = scalarText(item)
		}
	}
	return texts
}
