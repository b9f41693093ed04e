package flinkconfig

import (
	"maps"
	"slices"
	"strings"
)

// Flink has its own syntax for a list (a;b) and for a map (a:1,b:2). An item is quoted as in SQL: between single or
// double quotes, with a quote inside the item doubled.

// joinPairs writes a map in Flink's syntax, sorted by key.
func joinPairs(pairs map[string]string) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		items = append(items, joinEscaped([]string{name, pairs[name]}, ':'))
	}
	return joinEscaped(items, ',')
}

// joinEscaped writes a list in Flink's syntax.
func joinEscaped(items []string, separator rune) string {
	escaped := make([]string, len(items))
	for i, item := range items {
		needsQuotes := item == "" || item != strings.TrimSpace(item) || strings.ContainsAny(item, `'"`+string(separator))
		if needsQuotes {
			item = "'" + strings.ReplaceAll(item, "'", "''") + "'"
		}
		escaped[i] = item
	}
	return strings.Join(escaped, string(separator))
}

// SplitEscaped reads a list in Flink's syntax. A quote has a special meaning only at the start of an item.
func SplitEscaped(text string, separator rune) []string {
	var items []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		var item string
		if quote := text[:1]; quote == "'" || quote == `"` {
			item, text = cutQuoted(text[1:], quote)
			_, text, _ = strings.Cut(text, string(separator))
		} else {
			item, text, _ = strings.Cut(text, string(separator))
			item = strings.TrimSpace(item)
		}
		items = append(items, item)
	}
	return items
}

// cutQuoted splits the text that follows an opening quote into the quoted item and what follows the closing quote.
func cutQuoted(text, quote string) (item, rest string) {
	var parts []string
	for {
		part, afterQuote, _ := strings.Cut(text, quote)
		parts = append(parts, part)
		if !strings.HasPrefix(afterQuote, quote) {
			return strings.Join(parts, quote), afterQuote
		}
		text = afterQuote[len(quote):]
	}
}
