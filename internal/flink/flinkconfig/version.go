package flinkconfig

import (
	"fmt"
	"regexp"
	"strconv"
)

// Version is a release of Flink, as 100 times the major number plus the minor number.
type Version int

// The versions on which Stoker's behavior depends.
const (
	UnknownVersion Version = 0

	V1_16 Version = 116
	V1_17 Version = 117
	V1_18 Version = 118
	V1_19 Version = 119
	V2_0  Version = 200
	V2_1  Version = 201
)

// String returns the version in the form 1.20.
func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v%100) }

var versionPattern = regexp.MustCompile(`^v(\d)_(\d\d?)$`)

// ParseVersion reads a value of spec.flinkVersion, such as v1_20.
func ParseVersion(text string) (Version, bool) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return UnknownVersion, false
	}
	// The pattern admits only short runs of digits.
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return Version(100*major + minor), true
}
