package spark

import "strings"

// properties writes a Conf in Java's properties format, sorted by key.
//
// Whatever a key or value holds stays inside it: no text can start another line or another property.
func (c Conf) properties() string {
	var text strings.Builder
	for _, key := range c.sortedKeys() {
		value := valueEscaper.Replace(c[key].Value)
		if strings.HasPrefix(value, " ") {
			value = `\` + value
		}
		text.WriteString(keyEscaper.Replace(key) + "=" + value + "\n")
	}
	return text.String()
}

var (
	escapes = []string{
		`\`, `\\`, "=", `\=`, ":", `\:`, "#", `\#`, "!", `\!`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\f", `\f`,
	}
	valueEscaper = strings.NewReplacer(escapes...)
	keyEscaper   = strings.NewReplacer(append([]string{" ", `\ `}, escapes...)...)
)
