package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"stoker.dev/stoker/internal/bounds"
)

const (
	// MostBytes limits a text, and again all that its aliases stand for.
	MostBytes = 32 << 20
	// nodeBytes stands for the memory that a value takes however short it is.
	nodeBytes = 32
)

var tooDeep = bounds.TooDeep + "; flatten them"

// measure refuses what would explode, before anything is expanded.
func (r *reader) measure(from source) error {
	var walk func(node *yaml.Node, depth int, alias *yaml.Node) error
	walk = func(node *yaml.Node, depth int, alias *yaml.Node) error {
		if node.Alias != nil && alias == nil {
			alias = node
		}
		if node = resolved(node); alias != nil {
			if r.room -= len(node.Value) + nodeBytes; r.room < 0 {
				return &Error{from.before + alias.Line, fmt.Sprintf("the aliases stand for more than %d MiB; use fewer", MostBytes>>20)}
			}
		}
		if depth > bounds.MostDepth {
			return &Error{from.before + node.Line, tooDeep}
		}
		for _, child := range node.Content {
			if err := walk(child, depth+1, alias); err != nil {
				return err
			}
		}
		return nil
	}
	if from.node == nil {
		return nil
	}
	return walk(from.node, 0, nil)
}
