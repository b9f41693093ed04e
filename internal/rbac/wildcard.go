package rbac

import (
	"slices"
	"strings"
)

// expandNamespace replaces {namespace} in each pattern.
func expandNamespace(patterns []string, namespace string) []string {
	var expanded []string
	for _, pattern := range patterns {
		expanded = append(expanded, strings.ReplaceAll(pattern, "{namespace}", namespace))
	}
	return expanded
}

// describePatterns lists patterns for a message.
func describePatterns(patterns []string) string {
	if len(patterns) == 0 {
		return "nothing"
	}
	return strings.Join(patterns, ", ")
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, text) })
}

// matches reports whether a text matches a pattern in which * stands for anything. Unlike in path.Match, * also
// matches slashes, because the name of a cloud role may have several.
func matches(pattern, text string) bool {
	literals := strings.Split(pattern, "*")
	if len(literals) == 1 {
		return pattern == text
	}

	rest, found := strings.CutPrefix(text, literals[0])
	if !found {
		return false
	}
	last := len(literals) - 1
	for _, literal := range literals[1:last] {
		if _, rest, found = strings.Cut(rest, literal); !found {
			return false
		}
	}
	return strings.HasSuffix(rest, literals[last])
}
