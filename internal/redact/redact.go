// Package redact makes objects safe to attach to a bug. It keeps only what is known to be harmless: a list of secrets'
// names would miss the next one.
package redact

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

const hidden = `"[redacted]"`

var (
	// freeForm matches the fields whose keys are the user's own, or whose items are.
	freeForm = regexp.MustCompile(`(?i)(conf|configuration|annotations|attributes|(config|env|cli)Overrides)$|^(options|data|binaryData|stringData|envVars)$`)
	wordList = regexp.MustCompile(`^(args|arguments|driverArgs|command|add|requirements|value)$`)
	// harmless matches the other fields that hold names, states, sizes and times.
	harmless = regexp.MustCompile(`(?i)(name|namespace|kind|type|version|mode|state|stateSummary|phase|reason|status|outcome|stage|policy|class|image|` +
		`time|timestamp|memory|overhead|limit|request|cpu|storage|uid|id|account|path|pod|fingerprint|protocol|operator|effect|schedule|zone|cause|from)$|` +
		`^(key|finalizers|custom|logSecret|afterSucceeded|afterFailed|source|check|level|api|role|node)$`)
	address  = regexp.MustCompile(`(?i)(file|files|uri|jars|location)$`)
	prose    = regexp.MustCompile(`(?i)(message|error|lastFailure|doubt|note|lastSkip|refusal)$|^(summary|text|next|remedy|gaps)$`)
	shortSet = regexp.MustCompile(`^(true|false|\d{1,5}(\.\d+)? ?[a-zA-Z]{0,3})$`)
)

// Redactor takes out of texts the values that it has taken out of objects.
type Redactor struct{ values spark.Secrets }

// Learn adds values that no text may quote.
func (r *Redactor) Learn(values ...string) { r.values = append(r.values, values...) }

// Text redacts a log or a message.
func (r *Redactor) Text(text string) string { return lifecycle.Redact(text, r.values) }

// Object returns an object's JSON with only its shape, its names and its sizes.
func (r *Redactor) Object(raw json.RawMessage) json.RawMessage {
	// The first walk learns what the second takes out of messages.
	r.walk(nil, raw)
	return r.walk(nil, raw)
}

func (r *Redactor) walk(path []string, raw json.RawMessage) json.RawMessage {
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
			members[key] = r.walk(append(path, key), value)
		}
		return encode(members)
	case json.Unmarshal(raw, &items) == nil:
		for i, item := range items {
			items[i] = r.walk(path, item)
		}
		return encode(items)
	}
	return r.scalar(path, raw)
}

func (r *Redactor) scalar(path []string, raw json.RawMessage) json.RawMessage {
	text, key := string(raw), path[len(path)-1]
	isText := json.Unmarshal(raw, &text) == nil
	switch at := slices.IndexFunc(path[:len(path)-1], freeForm.MatchString); {
	case at >= 0:
		if key = strings.Join(path[at+1:], "."); shortSet.MatchString(text) && !spark.IsSensitive(key) && strings.Contains(key, ".") {
			return raw
		}
	case wordList.MatchString(key):
	case !isText, text == "":
		return raw
	case address.MatchString(key):
		plain, query, _ := strings.Cut(text, "?")
		r.learnParts(key, query)
		return encode(r.Text(plain))
	case prose.MatchString(key):
		return encode(r.Text(text))
	case harmless.MatchString(key), slices.ContainsFunc(path, isLabels):
		return encode(lifecycle.Redact(text, nil))
	}
	r.learnParts(key, text)
	return json.RawMessage(hidden)
}

// learnParts also learns what follows each = in a value, since a message may quote only that.
func (r *Redactor) learnParts(key, text string) {
	if slices.Contains(r.values, text) {
		return
	}
	words := strings.FieldsFunc(text, func(c rune) bool { return c == '&' || c == ';' || unicode.IsSpace(c) })
	r.values.Add(key, text)
	r.values.AddWords(words)
	for _, word := range words {
		if name, value, isPair := strings.Cut(word, "="); isPair {
			r.values.Add(name, strings.Trim(value, `"'`))
		}
	}
}

// Flags keeps the names of an operator's flags, and the values that say what it serves.
func (r *Redactor) Flags(args []string) (kept []string) {
	telling := []string{"--apis", "--namespaces", "--namespace-selector", "--feature-gates", "--instance"}
	for _, arg := range args {
		switch name, value, isPair := strings.Cut(arg, "="); {
		case arg == "controller", arg == "start", strings.HasPrefix(name, "--") && (value == "" || shortSet.MatchString(value) || slices.Contains(telling, name)):
			kept = append(kept, arg)
		case isPair && strings.HasPrefix(name, "--"):
			r.values.AddWords([]string{value})
			kept = append(kept, name+"=[redacted]")
		default:
			r.values.AddWords([]string{arg})
			kept = append(kept, "[redacted]")
		}
	}
	return kept
}

func isLabels(key string) bool {
	return slices.Contains([]string{"labels", "matchLabels", "nodeSelector", "executorState"}, key)
}

func encode[T any](value T) json.RawMessage {
	raw, _ := json.Marshal(value) //nolint:errchkjson // It has been read from JSON.
	return raw
}
