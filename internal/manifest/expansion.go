package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"stoker.dev/stoker/internal/manifest/limits"
)

const (
	// MaxBytes limits the size of an input. The same limit applies separately to all that its YAML aliases expand to.
	MaxBytes = 32 << 20
	// nodeOverheadBytes estimates the memory that a value takes however short its text is.
	nodeOverheadBytes = 32
)

func newTooDeepError(line int) *Error {
	return &Error{Line: line, Problem: limits.TooDeep + "; flatten them"}
}

// checkExpansion rejects a YAML document that would be too large or too deep with its aliases expanded. It expands
// nothing itself.
func (r *reader) checkExpansion(src source) error {
	if src.root == nil {
		return nil
	}
	// outerAlias is the outermost alias through which the walk has reached the node, or nil.
	var walk func(node *yaml.Node, depth int, outerAlias *yaml.Node) error
	walk = func(node *yaml.Node, depth int, outerAlias *yaml.Node) error {
		if node.Alias != nil && outerAlias == nil {
			outerAlias = node
		}
		node = followAlias(node)
		if outerAlias != nil {
			r.aliasBytesLeft -= len(node.Value) + nodeOverheadBytes
			if r.aliasBytesLeft < 0 {
				problem := fmt.Sprintf("the aliases expand to more than %d MiB; use fewer", MaxBytes>>20)
				return &Error{Line: src.lineOffset + outerAlias.Line, Problem: problem}
			}
		}
		if depth > limits.MaxDepth {
			return newTooDeepError(src.lineOffset + node.Line)
		}
		for _, child := range node.Content {
			if err := walk(child, depth+1, outerAlias); err != nil {
				return err
			}
		}
		return nil
	}
	return walk(src.root, 0, nil)
}
