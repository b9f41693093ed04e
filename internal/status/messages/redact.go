package messages

import (
	"regexp"
	"slices"
	"strings"
)

const redacted = "[redacted]"

// secretPatterns match common forms of secrets. Redact keeps the first group of a match, and the group named after.
var secretPatterns = []*regexp.Regexp{
	// The value of an Authorization header.
	regexp.MustCompile(`(?i)(\b(?:bearer|basic) )[\w.~+/=-]{8,}`),
	// A value that is assigned to a name which suggests a secret.
	regexp.MustCompile(`(?i)((?:secret|passw(?:or)?d|pwd|token|credential|signature|\bsig|` +
		`(?:access|api|account|private)[._-]?key)[\w.-]*["']?\s*[=:]\s*)(?:"[^"]*"|'[^']*'|[^\s&;,]+)`),
	// The password in a URL.
	regexp.MustCompile(`(://[^\s/:@]*:)[^\s@]+(?P<after>@)`),
	// An AWS access key ID, or a JSON Web Token.
	regexp.MustCompile(`()\b(?:A[KS]IA[0-9A-Z]{16}|eyJ[\w-]+\.[\w.-]+)`),
}

var (
	longWord = regexp.MustCompile(`[A-Za-z0-9+/_=-]{32,}`)
	// characterClassChange matches a change between lower case, upper case and digits.
	characterClassChange = regexp.MustCompile(`[a-z][A-Z0-9]|[0-9][A-Za-z]`)
	// flinkStatePath matches the end of the path of a checkpoint or savepoint, whose IDs look like a random key.
	flinkStatePath = regexp.MustCompile(`/(?:chk-\d+|savepoint-[0-9a-f]{6}-[0-9a-f]{12})(?:/_metadata|/)?$`)
)

// Redact replaces the confidential values in a text with a placeholder, and also anything that looks like a secret.
func Redact(text string, confidential []string) string {
	// If a value contained a shorter one that was replaced first, the rest of the longer value would remain.
	longestFirst := slices.SortedFunc(slices.Values(confidential), func(a, b string) int { return len(b) - len(a) })
	for _, value := range longestFirst {
		text = strings.ReplaceAll(text, value, redacted)
	}
	for _, pattern := range secretPatterns {
		text = pattern.ReplaceAllString(text, "${1}"+redacted+"${after}")
	}
	return longWord.ReplaceAllStringFunc(text, func(word string) string {
		if looksRandom(word) && !flinkStatePath.MatchString(word) {
			return redacted
		}
		return word
	})
}

// looksRandom reports whether a word changes between cases and digits as often as a generated key does, which is far
// more often than a class name or a path does.
func looksRandom(word string) bool {
	const maxCharactersPerChange = 5
	changes := len(characterClassChange.FindAllString(word, -1))
	return changes*maxCharactersPerChange >= len(word)
}
