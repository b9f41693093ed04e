// Package redact makes objects and logs safe to attach to a bug report. It keeps only the fields that are known to be
// harmless, because a list of the fields that hold secrets would always miss one.
package redact

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"stoker.dev/stoker/internal/status/messages"
)

const placeholder = "[redacted]"

// Redactor redacts objects. It remembers each value that it removes, and removes that value from free text as well.
// The zero value is ready to use.
type Redactor struct{ confidential messages.Confidential }

// Learn adds values that must be removed from every text.
func (r *Redactor) Learn(values ...string) { r.confidential = append(r.confidential, values...) }

// Text redacts a log or a message.
func (r *Redactor) Text(text string) string { return messages.Redact(text, r.confidential) }

// Object returns an object's JSON with its structure, names, states and sizes, and with all other values redacted.
func (r *Redactor) Object(raw json.RawMessage) json.RawMessage {
	// The first walk collects the confidential values, so that the second can remove them from every message.
	r.redactValue(nil, raw)
	return r.redactValue(nil, raw)
}

// redactValue redacts the JSON value at a path of map keys. List indexes are not part of the path.
func (r *Redactor) redactValue(path []string, raw json.RawMessage) json.RawMessage {
	var (
		members map[string]json.RawMessage
		items   []json.RawMessage
	)
	switch {
	case string(raw) == "null":
		return raw
	case json.Unmarshal(raw, &members) == nil:
		delete(members, "managedFields")
		for key, value := range members {
			members[key] = r.redactValue(append(path, key), value)
		}
		return toJSON(members)
	case json.Unmarshal(raw, &items) == nil:
		for i, item := range items {
			items[i] = r.redactValue(path, item)
		}
		return toJSON(items)
	}
	return r.redactScalar(path, raw)
}

func (r *Redactor) redactScalar(path []string, raw json.RawMessage) json.RawMessage {
	// text is the string's content, or the JSON of a number or a boolean.
	text := string(raw)
	isString := json.Unmarshal(raw, &text) == nil
	parents, key := path[:len(path)-1], path[len(path)-1]

	if mapIndex := slices.IndexFunc(parents, userDefinedMapField.MatchString); mapIndex >= 0 {
		// A dotted key is a Spark or Flink property. Its value is kept if it is a short setting.
		property := strings.Join(path[mapIndex+1:], ".")
		if strings.Contains(property, ".") && shortSetting.MatchString(text) && !messages.IsSensitive(property) {
			return raw
		}
		return r.hide(property, text)
	}

	switch {
	case userDefinedValueField.MatchString(key):
		return r.hide(key, text)
	case !isString, text == "":
		return raw
	case urlField.MatchString(key):
		withoutQuery, query, _ := strings.Cut(text, "?")
		r.remember(key, query)
		return toJSON(r.Text(withoutQuery))
	case messageField.MatchString(key):
		return toJSON(r.Text(text))
	case harmlessField.MatchString(key), slices.ContainsFunc(path, isHarmlessMap):
		return toJSON(messages.Redact(text, nil))
	}
	return r.hide(key, text)
}

// hide remembers a value as confidential, and returns the JSON that replaces it.
func (r *Redactor) hide(key, value string) json.RawMessage {
	r.remember(key, value)
	return toJSON(placeholder)
}

// remember records a value as confidential. It also records what follows each "=" within the value, because a message
// may quote only that part.
func (r *Redactor) remember(key, value string) {
	if slices.Contains(r.confidential, value) {
		return
	}
	r.confidential.Add(key, value)
	words := strings.FieldsFunc(value, func(c rune) bool { return c == '&' || c == ';' || unicode.IsSpace(c) })
	r.confidential.AddFromArgs(words)
	for _, word := range words {
		if name, assigned, isAssignment := strings.Cut(word, "="); isAssignment {
			r.confidential.Add(name, strings.Trim(assigned, `"'`))
		}
	}
}

// Flags redacts the operator's command line. It keeps the subcommand, the names of all flags, short settings, and the
// values of harmlessFlags.
func (r *Redactor) Flags(args []string) []string {
	var redacted []string
	for _, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		isFlag := strings.HasPrefix(name, "--")
		isHarmless := value == "" || shortSetting.MatchString(value) || slices.Contains(harmlessFlags, name)
		switch {
		case arg == "controller", arg == "start", isFlag && isHarmless:
			redacted = append(redacted, arg)
		case isFlag && hasValue:
			r.confidential.AddFromArgs([]string{value})
			redacted = append(redacted, name+"="+placeholder)
		default:
			r.confidential.AddFromArgs([]string{arg})
			redacted = append(redacted, placeholder)
		}
	}
	return redacted
}

func toJSON[T any](value T) json.RawMessage {
	raw, _ := json.Marshal(value) //nolint:errchkjson // The value was decoded from JSON.
	return raw
}
