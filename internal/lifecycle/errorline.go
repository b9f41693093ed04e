package lifecycle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxError bounds the line of an error in a status.
const maxError = 300

// exception matches the head of a stack trace of the JVM's or the end of one of Python's, and the launchers' own errors.
var exception = regexp.MustCompile(`^(?:Exception in thread "[^"]*" |Caused by: |: )?((?:[\w$]+\.)*[\w$]*(?:Exception|Error)(?::.*|$))`)

// ErrorLine returns the one line that best says why a driver failed, fit for a status: from what its pod gives as its
// error, or else from its log. Confidential holds the job's own values that must not be in it.
func ErrorLine(driver *Driver, log string, confidential []string) string {
	var line string
	for _, text := range append(slices.Clone(driver.Testimony), log) {
		if line = lastException(text); line != "" {
			break
		}
	}
	// A message that the job wrote for its pod need not look like an exception.
	for _, text := range driver.Testimony {
		if text = strings.TrimSpace(text); line == "" {
			line = text[strings.LastIndex(text, "\n")+1:]
		}
	}
	return Quote(line, confidential)
}

// RootCause returns the line of a stack trace that says most, or else its first, fit for a status.
func RootCause(trace string, confidential []string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(trace), "\n")
	return Quote(cmp.Or(lastException(trace), first), confidential)
}

// Quote makes one line of someone else's words fit for a status.
func Quote(line string, confidential []string) string {
	printable := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, Redact(line, confidential))
	return Shorten(strings.TrimSpace(printable), maxError)
}

// inATask goes before an exception that reached the driver from one of its executors.
const inATask = "in a task, "

// lastException returns the last, since that is the root cause in both languages.
func lastException(text string) (last string) {
	var where string
	for line := range strings.Lines(text) {
		match := exception.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		switch {
		// This one says only that the script failed.
		case strings.Contains(line, "SparkUserAppException"):
			continue
		case match != nil && strings.Contains(line, "due to stage failure"):
			where = inATask
		case strings.HasPrefix(line, "Exception in thread "), strings.HasPrefix(line, "Traceback "):
			where = ""
		}
		if match != nil {
			last = where + match[1]
		}
	}
	return last
}

const redacted = "[redacted]"

// secrets match what commonly is one. The first group of each is kept.
var secrets = []*regexp.Regexp{
	regexp.MustCompile(`(?i)(\b(?:bearer|basic) )[\w.~+/=-]{8,}`),
	regexp.MustCompile(`(?i)((?:secret|passw(?:or)?d|pwd|token|credential|signature|\bsig|(?:access|api|account|private)[._-]?key)[\w.-]*["']?\s*[=:]\s*)` +
		`(?:"[^"]*"|'[^']*'|[^\s&;,]+)`),
	regexp.MustCompile(`(://[^\s/:@]*:)[^\s@]+(?P<after>@)`),
	regexp.MustCompile(`()\b(?:A[KS]IA[0-9A-Z]{16}|eyJ[\w-]+\.[\w.-]+)`),
}

var (
	longWord = regexp.MustCompile(`[A-Za-z0-9+/_=-]{32,}`)
	mixed    = regexp.MustCompile(`[a-z][A-Z0-9]|[0-9][A-Za-z]`)
)

// Redact takes those values out of a text, and whatever else looks like a secret.
func Redact(line string, confidential []string) string {
	// The longest first, or one that holds another would be left in part.
	for _, value := range slices.SortedFunc(slices.Values(confidential), func(a, b string) int { return len(b) - len(a) }) {
		line = strings.ReplaceAll(line, value, redacted)
	}
	for _, pattern := range secrets {
		line = pattern.ReplaceAllString(line, "${1}"+redacted+"${after}")
	}
	// A key changes between cases and digits far more often than a class's name or a path does.
	return longWord.ReplaceAllStringFunc(line, func(word string) string {
		if len(mixed.FindAllString(word, -1))*5 >= len(word) {
			return redacted
		}
		return word
	})
}
