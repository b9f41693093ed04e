package spark

import (
	"errors"
	"fmt"
	"strings"

	"github.com/magiconair/properties"
)

// DefaultsFile is the name of the file in which Spark looks for default properties.
const DefaultsFile = "spark-defaults.conf"

// ReadDefaults reads such a file. Each property's field is the file's, with its key.
func ReadDefaults(text, field string) (Conf, error) {
	file, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		// The parser's own error may quote the text.
		return nil, errors.New("it is not in Java's format for properties")
	}
	conf := Conf{}
	for key, value := range file.Map() {
		conf.Set(key, strings.TrimSpace(value), fmt.Sprintf("%s[%q]", field, key))
	}
	return conf, nil
}

// PropertiesText writes any entries as Text does.
func PropertiesText(entries map[string]string) string {
	conf := Conf{}
	for key, value := range entries {
		conf.Set(key, value, "")
	}
	return conf.Text()
}

// Text writes a Conf in Java's properties format, sorted by key.
//
// Whatever a key or value holds stays inside it: no text can start another line or another property.
func (c Conf) Text() string {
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
