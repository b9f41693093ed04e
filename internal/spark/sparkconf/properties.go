package sparkconf

import (
	"errors"
	"fmt"
	"strings"

	"github.com/magiconair/properties"
)

// DefaultsFile is the name of the file in which Spark looks for default properties.
const DefaultsFile = "spark-defaults.conf"

// ParseProperties parses a file in Java's properties format, such as DefaultsFile. The field of each property is the
// given field followed by the key in brackets.
func ParseProperties(text, field string) (Conf, error) {
	const byteOrderMark = "\ufeff"
	loader := &properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	file, err := loader.LoadBytes([]byte(strings.TrimPrefix(text, byteOrderMark)))
	if err != nil {
		// The parser's error is dropped because it may quote confidential text.
		return nil, errors.New("it is not in Java's format for properties")
	}

	conf := Conf{}
	for key, value := range file.Map() {
		conf.Set(key, strings.TrimSpace(value), fmt.Sprintf("%s[%q]", field, key))
	}
	return conf, nil
}

// FormatProperties formats a map in Java's properties format, in the same way as Conf.Text.
func FormatProperties(entries map[string]string) string {
	conf := Conf{}
	for key, value := range entries {
		conf.Set(key, value, "")
	}
	return conf.Text()
}

// Text formats the properties in Java's properties format, sorted by key. Keys and values are escaped, so that
// neither can start another line or another property.
func (c Conf) Text() string {
	var text strings.Builder
	for _, key := range c.SortedKeys() {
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
