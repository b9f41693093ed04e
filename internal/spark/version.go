package spark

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

// Vendors add suffixes, as in 3.5.0-amzn-1; the whole must fit in a label.
var versionPattern = regexp.MustCompile(`^(\d{1,3})(?:\.(\d{1,3}))?(?:[-._][-._0-9A-Za-z]{0,50}[0-9A-Za-z]|[-._]\d)?$`)

// ParseVersion reads a version such as 3.5.5, v4.0 or 3.5.0-amzn-1.
func ParseVersion(text string) (Version, error) {
	trimmed := strings.TrimPrefix(strings.TrimSpace(text), "v")
	match := versionPattern.FindStringSubmatch(trimmed)
	if match == nil {
		return Version{}, fmt.Errorf("%q is not a version", text)
	}
	// The pattern admits only short runs of digits, and a missing minor version is 0.
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return Version{Major: major, Minor: minor, Text: trimmed}, nil
}

// AtLeast reports whether v is that release or a later one.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}
