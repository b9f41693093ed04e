package flink

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/finding"
)

// setting is an option's value, with the field of the manifest that it came from so that a finding can name it.
type setting struct {
	text string
	// items is not nil for a list. Each file format has its own way to write one.
	items []string
	field string
}

// conf is a set of Flink's options.
type conf map[string]setting

// renamed holds the newer name of an option that has two. Flink prefers that one, and still reads the other.
var renamed = map[string]string{
	keyCheckpointDir:   "execution.checkpointing.dir",
	keySavepointDir:    "execution.checkpointing.savepoint-dir",
	keyRestorePath:     "execution.state-recovery.path",
	keyIgnoreUnclaimed: "execution.state-recovery.ignore-unclaimed-state",
	keyHA:              "high-availability.type",
	keyImage:           "kubernetes.container.image.ref",
	keyRetained:        "execution.checkpointing.num-retained",

	jobManager.kubernetesKey("cpu"):  jobManager.kubernetesKey("cpu.amount"),
	taskManager.kubernetesKey("cpu"): taskManager.kubernetesKey("cpu.amount"),
}

// The options that more than one file refers to, under their older names.
const (
	keyCheckpointDir   = "state.checkpoints.dir"
	keySavepointDir    = "state.savepoints.dir"
	keyRestorePath     = "execution.savepoint.path"
	keyIgnoreUnclaimed = "execution.savepoint.ignore-unclaimed-state"
	keyRetained        = "state.checkpoints.num-retained"
	keyJobID           = "$internal.pipeline.job-id"
	keyHA              = "high-availability"
	keyImage           = "kubernetes.container.image"
	keyPullPolicy      = "kubernetes.container.image.pull-policy"
	keyAccount         = "kubernetes.service-account"
	keyJobManagers     = "kubernetes.jobmanager.replicas"
	keyParallelism     = "parallelism.default"
	keySlots           = "taskmanager.numberOfTaskSlots"
	keyServiceType     = "kubernetes.rest-service.exposed.type"
	keyHostNetwork     = "kubernetes.hostnetwork.enabled"
	operatorPrefix     = "kubernetes.operator."
)

func (c conf) lookUp(key string) setting {
	if newer, ok := c[renamed[key]]; ok {
		return newer
	}
	return c[key]
}

func (c conf) get(key string) string { return strings.TrimSpace(c.lookUp(key).text) }

func (c conf) has(key string) bool { return c.get(key) != "" }

func (c conf) remove(key string) {
	delete(c, key)
	delete(c, renamed[key])
}

// set leaves an option alone for an empty value.
func (c conf) set(key, value, field string) {
	if value != "" {
		c.remove(key)
		c[key] = setting{text: value, field: field}
	}
}

func (c conf) setList(key string, items []string, field string) {
	if len(items) > 0 {
		c[key] = setting{text: joinEscaped(items, ';'), items: items, field: field}
	}
}

func (c conf) setDefault(key, value string) {
	if !c.has(key) {
		c.set(key, value, "")
	}
}

func (c conf) keys() []string { return slices.Sorted(maps.Keys(c)) }

// flatten adds the JSON under a key. It keeps a number as it was written, and takes null for unset.
func (c conf) flatten(key, field string, raw json.RawMessage, findings *finding.List) {
	var (
		members map[string]json.RawMessage
		items   []json.RawMessage
	)
	switch {
	case len(raw) == 0:
	case json.Unmarshal(raw, &members) == nil:
		for _, name := range slices.Sorted(maps.Keys(members)) {
			c.flatten(strings.TrimPrefix(key+"."+name, "."), fmt.Sprintf("%s[%q]", field, name), members[name], findings)
		}
	case key == "":
		findings.Refuse(field, "this is not a map", "write each option as key: value")
	case strings.ContainsAny(key, ": #\t\r\n"):
		findings.Refuse(field, "no option's key has a colon, a # or space in it", "correct the key")
	case json.Unmarshal(raw, &items) == nil:
		var texts []string
		for _, item := range items {
			texts = append(texts, itemText(item))
		}
		// In a YAML list, Flink reads no map that is written in its own syntax.
		if c.setList(key, texts, field); strings.HasSuffix(key, ".tolerations") || strings.HasSuffix(key, ".secretKeyRef") {
			c.set(key, c[key].text, field)
		}
	case scalarText(raw) != "":
		c[key] = setting{text: scalarText(raw), field: field}
	}
}

func scalarText(raw json.RawMessage) (text string) {
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// itemText writes a map within a list, such as a toleration, as Flink reads one.
func itemText(raw json.RawMessage) string {
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) != nil {
		return scalarText(raw)
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		pairs = append(pairs, joinEscaped([]string{name, scalarText(members[name])}, ':'))
	}
	return joinEscaped(pairs, ',')
}

// reader reads typed values out of a conf. A bad one is refused, and the fallback lets the other checks go on.
type reader struct {
	conf     conf
	findings *finding.List
}

func (r reader) refuseValue(key, expected, remedy string) {
	r.findings.Refuse(r.conf.lookUp(key).field, fmt.Sprintf("%q is not %s", r.conf.get(key), expected), remedy)
}

func (r reader) flag(key string, fallback bool) bool {
	switch strings.ToLower(r.conf.get(key)) {
	case "":
		return fallback
	case "true":
		return true
	case "false":
	default:
		r.refuseValue(key, "a boolean", "write true or false")
	}
	return false
}

func (r reader) positive(key string, fallback int32) int32 {
	if !r.conf.has(key) {
		return fallback
	}
	value, err := strconv.ParseInt(r.conf.get(key), 10, 32)
	if err != nil || value < 1 {
		r.refuseValue(key, "a whole number above 0", "write one such as 1")
		return fallback
	}
	return int32(value)
}

func (r reader) number(key string, fallback, lowest float64) float64 {
	if !r.conf.has(key) {
		return fallback
	}
	value, err := strconv.ParseFloat(r.conf.get(key), 64)
	if err != nil || !(value >= lowest && value <= math.MaxInt16) {
		r.refuseValue(key, "a number in range", fmt.Sprintf("write one of at least %g", lowest))
		return fallback
	}
	return value
}

func (r reader) size(key string, fallback int64) int64 {
	if !r.conf.has(key) {
		return fallback
	}
	size, ok := parseSize(r.conf.get(key))
	if !ok {
		r.refuseValue(key, "a size", sizeRemedy)
		return fallback
	}
	return size
}

func (r reader) list(key string) []string {
	if found := r.conf.lookUp(key); found.items != nil {
		return found.items
	}
	return splitEscaped(r.conf.get(key), ';')
}

// mapping reads a map, which Flink takes in one option or as an option for each of its keys.
func (r reader) mapping(key string) map[string]string {
	pairs := r.pairs(key, r.conf.get(key))
	if !r.conf.has(key) {
		maps.Copy(pairs, r.under(key+"."))
	}
	return pairs
}

func (r reader) under(prefix string) map[string]string {
	found := map[string]string{}
	for key, value := range r.conf {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			found[name] = value.text
		}
	}
	return found
}

func (r reader) pairs(key, text string) map[string]string {
	pairs := map[string]string{}
	for _, pair := range splitEscaped(text, ',') {
		parts := splitEscaped(pair, ':')
		if len(parts) != 2 {
			// Not quoted: such a map may hold a secret.
			r.findings.Refuse(r.conf.lookUp(key).field, "this is not a map as Flink writes one",
				"write it like a:1,b:2, with single quotes round a value that has a colon or a comma")
			continue
		}
		pairs[parts[0]] = parts[1]
	}
	return pairs
}
