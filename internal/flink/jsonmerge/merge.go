// Package jsonmerge merges JSON documents in the way that the Apache operator merges pod templates.
package jsonmerge

import (
	"bytes"
	"encoding/json"
	"slices"
)

// ListStrategy says which items of two lists are merged with each other.
type ListStrategy int

const (
	// ByPosition merges the items that have the same index.
	ByPosition ListStrategy = iota
	// ByName merges the items that have the same "name" member. Lists with an unnamed item are merged by position.
	ByName
)

// Merge returns base with overlay merged over it. Objects are merged key by key, and lists according to the strategy.
// A null in the overlay changes nothing. The time taken is linear in the size of both documents.
func Merge(base, overlay json.RawMessage, strategy ListStrategy) json.RawMessage {
	if len(overlay) == 0 || string(overlay) == "null" {
		return base
	}

	root := &node{raw: base}
	root.merge(overlay, strategy)
	if root.members == nil && root.items == nil {
		return root.raw
	}
	merged, _ := json.Marshal(root) //nolint:errchkjson // Every part of the tree is valid JSON.
	return merged
}

// node is a JSON value that is parsed only when something is merged into it, and then only once.
type node struct {
	raw     json.RawMessage
	members map[string]*node
	items   []*node
	// itemsByName holds the first item of each name. It is nil for a list that is merged by position.
	itemsByName map[string]*node
}

// MarshalJSON implements json.Marshaler.
func (n *node) MarshalJSON() ([]byte, error) {
	switch {
	case n.members != nil:
		return json.Marshal(n.members)
	case n.items != nil:
		return json.Marshal(n.items)
	}
	return n.raw, nil
}

// merge merges overlay into the node. Unless both are objects or both are lists, the overlay replaces the node.
func (n *node) merge(overlay json.RawMessage, strategy ListStrategy) {
	var (
		members map[string]json.RawMessage
		items   []json.RawMessage
	)
	switch {
	case string(overlay) == "null":
	case n.parseObject() && json.Unmarshal(overlay, &members) == nil:
		n.mergeMembers(members, strategy)
	case n.parseList(strategy) && json.Unmarshal(overlay, &items) == nil:
		n.mergeItems(items, strategy)
	default:
		*n = node{raw: overlay}
	}
}

func (n *node) mergeMembers(members map[string]json.RawMessage, strategy ListStrategy) {
	for key, value := range members {
		if member := n.members[key]; member != nil {
			member.merge(value, strategy)
		} else {
			n.members[key] = &node{raw: value}
		}
	}
}

func (n *node) mergeItems(items []json.RawMessage, strategy ListStrategy) {
	names, allNamed := itemNames(items)
	if !allNamed {
		n.itemsByName = nil
	}

	byName := n.itemsByName != nil
	for i, item := range items {
		switch {
		case byName && n.itemsByName[names[i]] != nil:
			n.itemsByName[names[i]].merge(item, strategy)
		case byName:
			added := &node{raw: item}
			n.itemsByName[names[i]] = added
			n.items = append(n.items, added)
		case i < len(n.items):
			n.items[i].merge(item, strategy)
		default:
			n.items = append(n.items, &node{raw: item})
		}
	}
}

func (n *node) startsWith(bracket string) bool {
	return bytes.HasPrefix(bytes.TrimSpace(n.raw), []byte(bracket))
}

// parseObject fills in the node's members, and reports whether the node is an object.
func (n *node) parseObject() bool {
	if n.members != nil {
		return true
	}
	var members map[string]json.RawMessage
	if !n.startsWith("{") || json.Unmarshal(n.raw, &members) != nil {
		return false
	}

	n.members = make(map[string]*node, len(members))
	for key, value := range members {
		n.members[key] = &node{raw: value}
	}
	return true
}

// parseList fills in the node's items, and reports whether the node is a list.
func (n *node) parseList(strategy ListStrategy) bool {
	if n.items != nil {
		return true
	}
	var items []json.RawMessage
	if !n.startsWith("[") || json.Unmarshal(n.raw, &items) != nil {
		return false
	}

	n.items = make([]*node, len(items))
	for i, item := range items {
		n.items[i] = &node{raw: item}
	}
	if strategy != ByName {
		return true
	}
	if names, allNamed := itemNames(items); allNamed {
		n.itemsByName = make(map[string]*node, len(names))
		for i, name := range slices.Backward(names) {
			n.itemsByName[name] = n.items[i]
		}
	}
	return true
}

// itemNames returns the "name" member of each item, or false if an item has none.
func itemNames(items []json.RawMessage) (names []string, allNamed bool) {
	for _, item := range items {
		var named struct {
			Name string `json:"name"`
		}
		if json.Unmarshal(item, &named) != nil || named.Name == "" {
			return nil, false
		}
		names = append(names, named.Name)
	}
	return names, true
}
