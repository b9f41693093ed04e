package flinkconfig

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// With config.yaml, Flink also reads a list or a map that is written as YAML inside a string, such as "[a, b]" or
// "{a: b}". This file calls that inline YAML.

// structuredKeyPattern matches the keys of the lists and maps that both Stoker and the JobManager read.
var structuredKeyPattern = regexp.MustCompile(
	`^(kubernetes\.(secrets|container\.image\.pull-secrets|env\.secretKeyRef|` +
		`(jobmanager|taskmanager|rest-service|internal-service)\.(labels|annotations|node-selector|tolerations))|` +
		`pipeline\.(jars|classpaths|jobvertex-parallelism-overrides))$`)

// ConvertInlineYAML rewrites the inline YAML of known lists and maps in Flink's own syntax, which every version of
// Flink reads from either configuration file.
func (c Config) ConvertInlineYAML() {
	for key, value := range c {
		if value.Items != nil || !structuredKeyPattern.MatchString(key) {
			continue
		}
		text := strings.TrimSpace(value.Text)
		if items, isList := parseInlineList(text); isList {
			value.Text = joinEscaped(items, ';')
		} else if pairs, isMap := parseInlineMap(text); isMap {
			value.Text = joinPairs(pairs)
		}
		c[key] = value
	}
}

// parseInlineList reads "[a, b]". An item that is a map, such as a toleration, is returned in Flink's own syntax.
func parseInlineList(text string) (items []string, ok bool) {
	list := parseInlineYAML(text, "[", "]")
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil, false
	}
	for _, item := range list.Content {
		pairs, isMap := scalarPairs(item)
		switch {
		case isMap:
			items = append(items, joinPairs(pairs))
		case item.Kind == yaml.ScalarNode:
			items = append(items, item.Value)
		default:
			return nil, false
		}
	}
	return items, true
}

// parseInlineMap reads "{a: b}".
func parseInlineMap(text string) (map[string]string, bool) {
	return scalarPairs(parseInlineYAML(text, "{", "}"))
}

// parseInlineYAML returns nil unless the text is valid YAML between the two brackets. It returns a yaml.Node because a
// node keeps scalars as they are written, and expands no alias.
func parseInlineYAML(text, opening, closing string) *yaml.Node {
	if !strings.HasPrefix(text, opening) || !strings.HasSuffix(text, closing) {
		return nil
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) != 1 {
		return nil
	}
	return document.Content[0]
}

// scalarPairs returns the entries of a mapping in which all keys and values are scalars, and no value is null.
func scalarPairs(node *yaml.Node) (map[string]string, bool) {
	if node == nil || node.Kind != yaml.MappingNode {
		return nil, false
	}
	pairs := map[string]string{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		name, value := node.Content[i], node.Content[i+1]
		if name.Kind != yaml.ScalarNode || value.Kind != yaml.ScalarNode || value.ShortTag() == "!!null" {
			return nil, false
		}
		pairs[name.Value] = value.Value
	}
	return pairs, true
}
