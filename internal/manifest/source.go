package manifest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// source is where a document stands in its text. The values come from another parser, which reads them as kubectl does.
type source struct {
	// node is nil for an empty text, and for one that has no lines to tell.
	node   *yaml.Node
	before int
}

func parse(text []byte, before int) (source, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return source{before: before}, syntaxError(err, before)
	} else if len(root.Content) == 0 {
		return source{before: before}, nil
	}
	return source{root.Content[0], before}, nil
}

var parsersLine = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

func syntaxError(err error, before int) *Error {
	text := strings.Join(strings.Fields(err.Error()), " ")
	head := parsersLine.FindStringSubmatch(text)
	line, _ := strconv.Atoi(head[1])
	if strings.Contains(text, "exceeded max depth") {
		return &Error{before + max(line, 1), tooDeep}
	}
	return &Error{before + max(line, 1), "this is not valid YAML: " + text[len(head[0]):]}
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

type entry struct {
	key   string
	line  int
	value *yaml.Node
}

// entries returns the members of a map, its own before those that it merges, or the items of a list.
func entries(node *yaml.Node) (all []entry) {
	var merged []entry
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode:
			all = append(all, entry{strconv.Itoa(i), child.Line, resolved(child)})
		case i%2 == 0:
		case node.Content[i-1].Tag != "!!merge":
			// Of two with one key, the last counts.
			all = append(all, entry{node.Content[i-1].Value, node.Content[i-1].Line, resolved(child)})
		case child.Kind == yaml.SequenceNode:
			for _, item := range child.Content {
				merged = append(merged, entries(resolved(item))...)
			}
		default:
			merged = append(merged, entries(resolved(child))...)
		}
	}
	slices.Reverse(all)
	return append(all, merged...)
}

var brackets = strings.NewReplacer(`["`, ".", `"]`, "", "[", ".", "]", "")

// find goes as far as it can. A key may have dots itself, so the longest that fits is taken.
func (s source) find(field string) (node *yaml.Node, line int) {
	node, line = s.node, s.node.Line
	for rest := brackets.Replace(field) + "."; ; {
		var best *entry
		for _, e := range entries(node) {
			if strings.HasPrefix(rest, e.key+".") && (best == nil || len(e.key) > len(best.key)) {
				best = &e
			}
		}
		if best == nil {
			return node, line
		}
		node, line, rest = best.value, best.line, rest[len(best.key)+1:]
	}
}

// Line returns the line of a field such as spec.volumes[0].name, or else of the nearest one around it.
func (s source) Line(field string) int {
	if s.node == nil {
		return s.before + 1
	}
	_, line := s.find(field)
	return s.before + line
}

func (s source) item(i int) source {
	if s.node != nil {
		if items, _ := s.find("items"); items.Kind == yaml.SequenceNode && i < len(items.Content) {
			s.node = resolved(items.Content[i])
		}
	}
	return s
}

// Repeats returns the fields that are given more than once.
func (s source) Repeats() (fields []string) {
	var walk func(path string, node *yaml.Node)
	walk = func(path string, node *yaml.Node) {
		seen := map[string]bool{}
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode {
				walk(path+"["+strconv.Itoa(i)+"]", child)
			} else if key := node.Content[max(i-1, 0)]; i%2 == 1 && key.Tag != "!!merge" {
				field := strings.TrimPrefix(path+"."+key.Value, ".")
				if seen[field] {
					fields = append(fields, field)
				}
				seen[field] = true
				walk(field, child)
			}
		}
	}
	if s.node != nil {
		walk("", s.node)
	}
	return fields
}
