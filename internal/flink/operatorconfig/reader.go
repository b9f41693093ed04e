package operatorconfig

import (
	"strings"

	"stoker.dev/stoker/internal/flink/flinkconfig"
)

// reader is a flinkconfig.Reader that records which operator keys are read, so that any other key can be warned of.
type reader struct {
	flinkconfig.Reader
	knownKeys *[]string
}

func newReader(config flinkconfig.Reader, knownKeys ...string) reader {
	return reader{Reader: config, knownKeys: &knownKeys}
}

// key returns the name with the operator's prefix, and records that key as known.
func (r reader) key(name string) string { return r.register(flinkconfig.OperatorPrefix + name) }

// register records all names of an option as known, and returns the key.
func (r reader) register(key string) string {
	*r.knownKeys = append(*r.knownKeys, flinkconfig.AllNames(key)...)
	return key
}

// lowerCaseList reads a list whose items are separated by commas or semicolons.
func (r reader) lowerCaseList(key string) []string {
	text := strings.ToLower(r.Config.Get(key))
	return flinkconfig.SplitEscaped(strings.ReplaceAll(text, ",", ";"), ';')
}
