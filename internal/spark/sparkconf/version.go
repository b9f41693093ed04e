package sparkconf

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Version is a release of Spark.
type Version struct {
	Major, Minor int
	// Text is the version as Spark would print it.
	Text string
}

// versionPattern allows a vendor's suffix, as in 3.5.0-amzn-1, as long as the version fits in a label value.
var versionPattern = regexp.MustCompile(
	`^(\d{1,3})(?:\.(\d{1,3}))?(?:[-._][-._0-9A-Za-z]{0,50}[0-9A-Za-z]|[-._]\d)?$`)

// ParseVersion parses a version such as 3.5.5, v4.0 or 3.5.0-amzn-1.
func ParseVersion(text string) (Version, error) {
	trimmed := strings.TrimPrefix(strings.TrimSpace(text), "v")
	match := versionPattern.FindStringSubmatch(trimmed)
	if match == nil {
		return Version{}, fmt.Errorf("%q is not a version", text)
	}

	// The pattern matches at most three digits, so Atoi fails only for a missing minor version, which is 0.
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return Version{Major: major, Minor: minor, Text: trimmed}, nil
}

// AtLeast reports whether v is the given release or a later one.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || (v.Major == major && v.Minor >= minor)
}
