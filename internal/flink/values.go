package flink

import (
	"regexp"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/bounds"
)

const (
	mebibyte   = 1 << 20
	maxSize    = 1 << 50
	sizeRemedy = "write it like 2048m, 2g or 2Gi"
)

var (
	flinkSize = regexp.MustCompile(`^(\d+)\s*(?:b|bytes|(k|m|g|t)b?|(k)ibibytes|(m)ebibytes|(g)ibibytes|(t)ebibytes)?$`)
	shifts    = map[string]int{"k": 10, "m": 20, "g": 30, "t": 40}
)

// parseSize reads bytes as Flink does, and only failing that as Kubernetes does: to Kubernetes, 2048m is two bytes.
func parseSize(text string) (int64, bool) {
	if match := flinkSize.FindStringSubmatch(strings.ToLower(text)); match != nil {
		count, err := strconv.ParseInt(match[1], 10, 64)
		shift := shifts[strings.Join(match[2:], "")]
		return count << shift, err == nil && count <= maxSize>>shift
	}
	quantity, err := bounds.Quantity(text)
	return quantity.Value(), err == nil && quantity.Sign() > 0 && quantity.CmpInt64(maxSize) <= 0 && !strings.HasSuffix(text, "m")
}

// joinEscaped writes a list in Flink's own syntax, which quotes as SQL does.
func joinEscaped(items []string, separator rune) string {
	written := make([]string, len(items))
	for i, item := range items {
		if item == "" || item != strings.TrimSpace(item) || strings.ContainsAny(item, `'"`+string(separator)) {
			item = "'" + strings.ReplaceAll(item, "'", "''") + "'"
		}
		written[i] = item
	}
	return strings.Join(written, string(separator))
}

// splitEscaped reads that syntax. A quote counts only at an item's start.
func splitEscaped(text string, separator rune) (items []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		var item string
		if quote := text[:1]; quote == "'" || quote == `"` {
			item, text = unquote(text[1:], quote)
			_, text, _ = strings.Cut(text, string(separator))
		} else {
			item, text, _ = strings.Cut(text, string(separator))
			item = strings.TrimSpace(item)
		}
		items = append(items, item)
	}
	return items
}

func unquote(text, quote string) (item, rest string) {
	var parts []string
	for doubled := true; doubled; {
		item, rest, _ = strings.Cut(text, quote)
		parts = append(parts, item)
		text, doubled = strings.CutPrefix(rest, quote)
	}
	return strings.Join(parts, quote), rest
}
