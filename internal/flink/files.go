package flink

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	log4jFile   = "log4j-console.properties"
	logbackFile = "logback-console.xml"
	// LegacyConfFile is a line of key and value for each option, and no YAML. Flink 2 reads only ConfFile.
	LegacyConfFile = "flink-conf.yaml"
	// ConfFile is YAML, which Flink reads from 1.19.
	ConfFile = "config.yaml"
)

//go:embed log4j-console.properties
var defaultLogging string

// files returns what Flink's configuration folder holds. It seals the configuration: no option is set after it.
func (b *builder) files() map[string]string {
	files := maps.Clone(b.Spec.LogConfiguration)
	if len(files) == 0 {
		files = map[string]string{log4jFile: defaultLogging}
	}
	keys := slices.DeleteFunc(b.conf.keys(), func(key string) bool { return !isFlinks(key) })
	// The older format cuts a line at any #, and has no way to break one.
	unfit := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !strings.ContainsAny(b.conf.get(key), "#\r\n") })

	var text strings.Builder
	if b.version >= v2_0 || b.version >= v1_19 && len(unfit) > 0 {
		// Flat keys, since one may be the start of another. JSON is YAML, and leaves no doubt about "on" or "1e3".
		for _, key := range keys {
			fmt.Fprintf(&text, "%s: %s\n", quoted(key), b.conf[key].yaml())
		}
		files[ConfFile] = text.String()
		return files
	}
	for _, key := range unfit {
		b.findings.Refuse(b.conf[key].field, "Flink before 1.19 would cut this short at its # or line break", "do without, or use a later Flink")
	}
	for _, key := range keys {
		fmt.Fprintf(&text, "%s: %s\n", key, strings.TrimSpace(b.conf[key].text))
	}
	files[LegacyConfFile] = text.String()
	return files
}

func (s setting) yaml() string {
	if s.items == nil {
		return quoted(s.text)
	}
	items := make([]string, len(s.items))
	for i, item := range s.items {
		items[i] = quoted(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// notInYAML matches what JSON may hold as it is, and YAML refuses or takes for a line break.
var notInYAML = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

func quoted(text string) string {
	written, _ := json.Marshal(text) //nolint:errchkjson // A string always marshals.
	return notInYAML.ReplaceAllStringFunc(string(written), func(char string) string { return fmt.Sprintf(`\u%04x`, []rune(char)[0]) })
}
