package flinkconfig

import (
	"regexp"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/manifest/limits"
)

const (
	// Mebibyte is the unit in which Flink is given the size of a process.
	Mebibyte = 1 << 20
	// MaxSize is the largest number of bytes that a size may have.
	MaxSize = 1 << 50
	// SizeRemedy tells a user how to write a size that ParseSize reads.
	SizeRemedy = "write it like 2048m, 2g or 2Gi"
)

var (
	flinkSizePattern = regexp.MustCompile(
		`^(\d+)\s*(?:b|bytes|(k|m|g|t)b?|(k)ibibytes|(m)ebibytes|(g)ibibytes|(t)ebibytes)?$`)
	unitShifts = map[string]int{"k": 10, "m": 20, "g": 30, "t": 40}
)

// parseFlinkSize reads a number of bytes as Flink does: a whole number and an optional binary unit.
func parseFlinkSize(text string) (int64, bool) {
	match := flinkSizePattern.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return 0, false
	}
	count, err := strconv.ParseInt(match[1], 10, 64)
	// At most one of the remaining groups has matched, and it holds the first letter of the unit.
	shift := unitShifts[strings.Join(match[2:], "")]
	return count << shift, err == nil && count <= MaxSize>>shift
}

// ParseSize reads a number of bytes as the Apache operator does.
//
// Flink's form is tried first, because to Kubernetes 2048m is two bytes. Anything else is read as a Kubernetes
// quantity, in upper or lower case and with an optional B. So 2g is 2 GiB, but 1.5g is 1.5 GB.
func ParseSize(text string) (int64, bool) {
	text = strings.TrimSpace(text)
	if flinkSizePattern.MatchString(strings.ToLower(text)) {
		return parseFlinkSize(text)
	}

	withoutSpaces := strings.Join(strings.Fields(text), "")
	text = strings.TrimSuffix(strings.ToUpper(withoutSpaces), "B")
	if number, isBinary := strings.CutSuffix(text, "I"); isBinary {
		text = number + "i"
	} else if number, isKilo := strings.CutSuffix(text, "K"); isKilo {
		text = number + "k"
	}
	quantity, err := limits.ParseQuantity(text)
	return quantity.Value(), err == nil && quantity.Sign() > 0 && quantity.CmpInt64(MaxSize) <= 0
}
