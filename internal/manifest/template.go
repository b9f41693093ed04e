package manifest

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"stoker.dev/stoker/internal/manifest/fieldpath"
)

// The problem and the remedy for a manifest that still contains template expressions.
const (
	UnrenderedProblem = "this is an unrendered Jinja or Helm template"
	UnrenderedRemedy  = "render it first, for example with `helm template` or `airflow tasks render`"
)

var (
	// templateExpression matches the start of a Jinja or Helm expression, statement or comment.
	templateExpression = regexp.MustCompile(`\{\{-?\s*[.\w"(/][^\n]*?(?:}}|$)|\{%-?\s*[a-z]+|\{#\s`)
	// runtimePlaceholder matches what only looks like a template expression. Spark fills in the placeholders in
	// capitals, and the Flink kinds fill in {{name}} and {{namespace}}.
	runtimePlaceholder = regexp.MustCompile(`^\{\{(?:[A-Z_]+|name|namespace)}}$`)
)

func hasTemplateExpression(text string) bool {
	for _, expression := range templateExpression.FindAllString(text, -1) {
		if !runtimePlaceholder.MatchString(expression) {
			return true
		}
	}
	return false
}

// preferTemplateError explains why a text cannot be read. If the text is an unrendered template, the result says so and
// names the first line with an expression. Otherwise the result is err.
func preferTemplateError(text []byte, lineOffset int, err error) error {
	lineNumber := lineOffset
	for line := range strings.Lines(string(text)) {
		lineNumber++
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "#") && hasTemplateExpression(line) {
			return &Error{Line: lineNumber, Problem: UnrenderedProblem + "; " + UnrenderedRemedy}
		}
	}
	return err
}

// TemplateFields returns the paths of the fields whose value contains a template expression. It skips annotations,
// because injectors such as Vault's keep their own templates there.
func (s source) TemplateFields() []string {
	if s.root == nil {
		return nil
	}
	var fields []string
	var walk func(path string, node *yaml.Node)
	walk = func(path string, node *yaml.Node) {
		if node.Kind == yaml.ScalarNode && hasTemplateExpression(node.Value) {
			fields = append(fields, strings.TrimPrefix(path, "."))
		}
		if node.Kind == yaml.SequenceNode {
			for i, item := range node.Content {
				walk(fieldpath.Index(path, i), item)
			}
		}
		for key, value := range keyValuePairs(node) {
			if key.Value != "annotations" {
				walk(path+"."+key.Value, value)
			}
		}
	}
	walk("", s.root)
	return fields
}
