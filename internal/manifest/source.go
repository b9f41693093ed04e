package manifest

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"stoker.dev/stoker/internal/manifest/fieldpath"
)

// mergeTag is the tag of YAML's merge key, <<.
const mergeTag = "!!merge"

// source is the syntax tree of a document, which knows the line of each field. The document's values come from another
// parser, which reads them exactly as kubectl does.
type source struct {
	// root is nil if the text is empty or could not be parsed as YAML.
	root *yaml.Node
	// lineOffset is the number of lines of the input before the document.
	lineOffset int
}

func parseSource(text []byte, lineOffset int) (source, error) {
	src := source{lineOffset: lineOffset}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return src, newSyntaxError(err, lineOffset)
	}
	if len(document.Content) > 0 {
		src.root = document.Content[0]
	}
	return src, nil
}

// yamlErrorPrefix matches the start of a YAML parser's error. The group is the line, if the error names one.
var yamlErrorPrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// newSyntaxError converts a YAML parser's error, whose line counts from the start of one document.
func newSyntaxError(err error, lineOffset int) *Error {
	text := strings.Join(strings.Fields(err.Error()), " ")
	prefix := yamlErrorPrefix.FindStringSubmatch(text)
	lineInDocument, _ := strconv.Atoi(prefix[1])
	line := lineOffset + max(lineInDocument, 1)
	if strings.Contains(text, "exceeded max depth") {
		return newTooDeepError(line)
	}
	return &Error{Line: line, Problem: "this is not valid YAML: " + strings.TrimPrefix(text, prefix[0])}
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// keyValuePairs yields the keys and values of a mapping as they are written. It yields nothing for other nodes.
func keyValuePairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// child is a member of a mapping, or an item of a sequence with its index as the key.
type child struct {
	key   string
	line  int
	value *yaml.Node
}

// childrenOf returns the children of a node in their order of precedence: of two equal keys the later one comes first,
// and a mapping's own members come before merged ones.
func childrenOf(node *yaml.Node) []child {
	var own, merged []child
	if node.Kind == yaml.SequenceNode {
		for i, item := range node.Content {
			own = append(own, child{key: strconv.Itoa(i), line: item.Line, value: followAlias(item)})
		}
	}
	for key, value := range keyValuePairs(node) {
		switch {
		case key.Tag != mergeTag:
			own = append(own, child{key: key.Value, line: key.Line, value: followAlias(value)})
		case value.Kind == yaml.SequenceNode:
			for _, item := range value.Content {
				merged = append(merged, childrenOf(followAlias(item))...)
			}
		default:
			merged = append(merged, childrenOf(followAlias(value))...)
		}
	}
	slices.Reverse(own)
	return append(own, merged...)
}

var bracketsToDots = strings.NewReplacer(`["`, ".", `"]`, "", "[", ".", "]", "")

// dottedPath ends every step of a field path with a dot, so that a["b.c"][0] becomes "a.b.c.0.".
func dottedPath(field string) string { return bracketsToDots.Replace(field) + "." }

// IsWithin reports whether a field equals outer or lies inside it, whether map keys are written with dots or brackets.
func IsWithin(field, outer string) bool {
	return strings.HasPrefix(dottedPath(field), dottedPath(outer))
}

// findField returns the deepest node that exists on a field's path, and the node's line within the document.
// A key may itself contain dots, so each step takes the longest key that matches.
func (s source) findField(field string) (node *yaml.Node, line int) {
	node, line = s.root, s.root.Line
	remaining := dottedPath(field)
	for {
		var longest *child
		children := childrenOf(node)
		for i := range children {
			key := children[i].key
			if strings.HasPrefix(remaining, key+".") && (longest == nil || len(key) > len(longest.key)) {
				longest = &children[i]
			}
		}
		if longest == nil {
			return node, line
		}
		node, line = longest.value, longest.line
		remaining = remaining[len(longest.key)+1:]
	}
}

// Line returns the line of a field such as spec.volumes[0].name. For a field that the document lacks, Line returns the
// line of the nearest enclosing field.
func (s source) Line(field string) int {
	if s.root == nil {
		return s.lineOffset + 1
	}
	_, line := s.findField(field)
	return s.lineOffset + line
}

// listItem returns the source of an item of a List, or the List's own source if the item cannot be found.
func (s source) listItem(index int) source {
	if s.root == nil {
		return s
	}
	items, _ := s.findField("items")
	if items.Kind == yaml.SequenceNode && index < len(items.Content) {
		s.root = followAlias(items.Content[index])
	}
	return s
}

// DuplicateFields returns the paths of the fields that the document sets more than once.
func (s source) DuplicateFields() []string {
	if s.root == nil {
		return nil
	}
	var duplicates []string
	var walk func(path string, node *yaml.Node)
	walk = func(path string, node *yaml.Node) {
		if node.Kind == yaml.SequenceNode {
			for i, item := range node.Content {
				walk(fieldpath.Index(path, i), item)
			}
			return
		}
		seen := map[string]bool{}
		for key, value := range keyValuePairs(node) {
			if key.Tag == mergeTag {
				continue
			}
			field := strings.TrimPrefix(path+"."+key.Value, ".")
			if seen[field] {
				duplicates = append(duplicates, field)
			}
			seen[field] = true
			walk(field, value)
		}
	}
	walk("", s.root)
	return duplicates
}
