package flink

import (
	"fmt"
	"regexp"
	"strconv"
)

// version is a release of Flink, as 100 times its major number plus its minor one.
type version int

const (
	v1_16 version = 116
	v1_17 version = 117
	v1_18 version = 118
	v1_19 version = 119
	v2_0  version = 200
)

var versionPattern = regexp.MustCompile(`^v(\d)_(\d\d?)$`)

func versionOf(text string) (version, bool) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	// The pattern admits only short runs of digits.
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return version(100*major + minor), true
}

// parseVersion falls back to a recent one, so that the other checks can go on.
func (b *builder) parseVersion() version {
	const field = "spec.flinkVersion"
	parsed, ok := versionOf(b.Spec.FlinkVersion)
	if !ok {
		b.findings.Refuse(field, fmt.Sprintf("%q is not a version", b.Spec.FlinkVersion), "write that of the Flink in the image, as in v1_20 or v2_1")
		return v2_0
	}
	if parsed < v1_16 {
		b.findings.Refuse(field, b.Spec.FlinkVersion+" is older than any that Stoker can run", "use Flink 1.16 or later")
	}
	return parsed
}
