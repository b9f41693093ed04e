package messages

import (
	"regexp"
	"strings"
)

const (
	// minConfidentialLength is the length from which any value is confidential. A shorter value could be a common word,
	// and redacting it would garble messages.
	minConfidentialLength = 8
	// minSensitiveLength applies instead to a value whose name suggests a secret.
	minSensitiveLength = 3
)

var sensitiveName = regexp.MustCompile(`(?i)secret|passw|pwd|token|credential|key$`)

// IsSensitive reports whether the name of a property or variable suggests that its value is a secret.
func IsSensitive(name string) bool { return sensitiveName.MatchString(name) }

// Confidential collects the values from a spec that a status must not quote.
type Confidential []string

// storagePath matches a path in a file system or an object store that has neither credentials nor a query.
var storagePath = regexp.MustCompile(
	`^(?:(?:file|local|hdfs|s3[anp]?|gs|oss):/*)?/[\w/.=*-]*$|^(?:abfs|wasb)s?://[\w@/.=*-]+$`)

// Add adds the value of a property or variable, unless the value is too short to tell from a common word. It also
// leaves out paths and the names of classes, which the explanation of a failure needs.
func (c *Confidential) Add(name, value string) {
	value = strings.TrimSpace(value)
	isSecret := len(value) >= minSensitiveLength && IsSensitive(name)
	isPathOrClass := storagePath.MatchString(value) || className.MatchString(value)
	if isSecret || len(value) >= minConfidentialLength && !isPathOrClass {
		*c = append(*c, value)
	}
}

// AddFromArgs adds the secrets in command-line arguments, such as x in -Dpassword=x or in --token x.
func (c *Confidential) AddFromArgs(args []string) {
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		if !hasValue && strings.HasPrefix(arg, "-") && i+1 < len(args) {
			value = args[i+1]
		}
		if IsSensitive(name) {
			c.Add(name, value)
		}
	}
}
