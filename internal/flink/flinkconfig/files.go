package flinkconfig

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/manifest/finding"
)

// The files in Flink's configuration directory.
const (
	// FlatFile has a line of key and value for each option, and despite its name is not YAML. Flink 2 does not read it.
	FlatFile = "flink-conf.yaml"
	// YAMLFile is standard YAML. Flink reads it from 1.19 on.
	YAMLFile = "config.yaml"

	Log4jFile   = "log4j-console.properties"
	LogbackFile = "logback-console.xml"
)

// LoggingFiles returns the names of the logging configuration files that Flink reads in a pod.
func LoggingFiles() []string { return []string{Log4jFile, LogbackFile} }

// Render returns the name and content of a configuration file that holds the given keys, for a version of Flink.
// It reports an error for each value that the version cannot read.
func (c Config) Render(keys []string, version Version, findings *finding.List) (name, content string) {
	// The flat format cuts a line at any #, and cannot continue a value on the next line.
	var needYAML []string
	for _, key := range keys {
		if strings.ContainsAny(c.Get(key), "#\r\n") {
			needYAML = append(needYAML, key)
		}
	}

	var text strings.Builder
	if version >= V2_0 || (version >= V1_19 && len(needYAML) > 0) {
		// The keys are not nested, because one key may be a prefix of another. Values are written as JSON, which is
		// also YAML, so that "on" or "1e3" stays a string.
		for _, key := range keys {
			fmt.Fprintf(&text, "%s: %s\n", Quote(key), c[key].toYAML())
		}
		return YAMLFile, text.String()
	}

	for _, key := range needYAML {
		findings.AddError(c[key].Field, "Flink before 1.19 would cut this short at its # or line break",
			"do without, or use a later Flink")
	}
	for _, key := range keys {
		fmt.Fprintf(&text, "%s: %s\n", key, strings.TrimSpace(c[key].Text))
	}
	return FlatFile, text.String()
}

func (v Value) toYAML() string {
	if v.Items == nil {
		return Quote(v.Text)
	}
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = Quote(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// unsafeInYAML matches the characters that JSON may hold unescaped, but that YAML refuses or reads as a line break.
var unsafeInYAML = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

// Quote returns text as a string literal that is valid in both JSON and YAML.
func Quote(text string) string {
	literal, _ := json.Marshal(text) //nolint:errchkjson // A string always marshals.
	return unsafeInYAML.ReplaceAllStringFunc(string(literal), func(character string) string {
		return fmt.Sprintf(`\u%04x`, []rune(character)[0])
	})
}

// FromFiles parses the configuration file among the files of a cluster's ConfigMap. Like Flink, it prefers FlatFile to
// YAMLFile.
func FromFiles(files map[string]string) (Config, error) {
	if text, isFlat := files[FlatFile]; isFlat {
		return parseFlatFile(text), nil
	}
	raw, err := yaml.YAMLToJSON([]byte(files[YAMLFile]))
	if err != nil {
		// The parser's error is not wrapped: it may quote a value, and values may be secrets.
		return nil, fmt.Errorf("%s is not valid YAML", YAMLFile)
	}
	return FromJSON(YAMLFile, raw, new(finding.List)), nil
}

func parseFlatFile(text string) Config {
	config := Config{}
	for line := range strings.Lines(text) {
		withoutComment, _, _ := strings.Cut(line, "#")
		key, value, _ := strings.Cut(withoutComment, ": ")
		if value = strings.TrimSpace(value); value != "" {
			config[strings.TrimSpace(key)] = Value{Text: value}
		}
	}
	return config
}
