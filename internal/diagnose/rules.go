package diagnose

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// Rule recognizes one cause of failure. All of a rule's conditions must hold. The patterns are in RE2 syntax.
//
// Summary and Remedy go into the status, so they must not quote a job's data. They may contain these placeholders:
//
//	${NAME}       what the group NAME of a pattern has matched
//	${pod}        driver, executor, JobManager or TaskManager
//	${Pod}        the same with an article, to begin a sentence
//	${field:KEY}  the field of the manifest that changes a setting; see settingDefaults
//	${value:KEY}  the setting's present value
type Rule struct {
	// Engine limits the rule to spark or flink.
	Engine Engine `json:"engine,omitempty"`
	// Pattern is matched against the classes and messages of the exception that ended the job. If no exception did, it
	// is matched against the last line that the job printed.
	Pattern string `json:"pattern,omitempty"`
	// StackPattern is matched against the whole stack trace of that exception.
	StackPattern string `json:"stackPattern,omitempty"`
	// LogPattern is matched against the end of the log, to follow the exception back to an earlier error.
	LogPattern string `json:"logPattern,omitempty"`
	// ExitCodes limits the rule to a process that has exited with one of these codes.
	ExitCodes []int32 `json:"exitCodes,omitempty"`

	// Cause is the reason that the status gets.
	Cause string `json:"cause,omitempty"`
	// WorkerCause replaces Cause if the exception was thrown in an executor or a TaskManager. For a rule without a
	// WorkerCause, the placeholders describe the driver or the JobManager.
	WorkerCause string `json:"workerCause,omitempty"`
	// Memory is the memory of a Spark pod that has run out, if more of that memory can help.
	Memory  Memory `json:"memory,omitempty"`
	Summary string `json:"summary"`
	Remedy  string `json:"remedy"`
	// Example names a real log under testdata that this rule decides.
	Example string `json:"example,omitempty"`

	pattern, stackPattern, logPattern *regexp.Regexp
}

// Memory is a part of a Spark pod's memory: heap, overhead or python.
type Memory string

// sizesByMemory holds, by role, the size that each Memory stands for. A driver's Python has no limit of its own.
var sizesByMemory = map[Memory][2]commonv1.SizeName{
	"":         {},
	"heap":     {Main: commonv1.SizeDriverHeap, Worker: commonv1.SizeExecutorHeap},
	"overhead": {Main: commonv1.SizeDriverOverhead, Worker: commonv1.SizeExecutorOverhead},
	"python":   {Main: commonv1.SizeDriverOverhead, Worker: commonv1.SizeExecutorPython},
}

// exhausted returns the size that a rule blames in a pod of that role, or "".
func (c *Classifier) exhausted(rule *Rule, role Role) commonv1.SizeName {
	if c.Engine == Flink {
		return ""
	}
	return sizesByMemory[rule.Memory][role]
}

// Rules is a list of rules, of which the first that matches decides.
type Rules []Rule

//go:embed rules.yaml
var rulesYAML []byte

// ruleFile is the content of rules.yaml.
type ruleFile struct {
	Failures Rules `json:"failures"`
	Pods     Rules `json:"pods"`
}

// builtInRules compiles Stoker's own rules when they are first needed, so that most commands never pay for that.
var builtInRules = sync.OnceValue(func() *ruleFile {
	file := &ruleFile{}
	err := errors.Join(yaml.UnmarshalStrict(rulesYAML, file), file.Failures.compile(), file.Pods.compile())
	if err != nil {
		panic("rules.yaml: " + err.Error())
	}
	return file
})

// causePattern is what Kubernetes accepts as the reason of a condition, limited to CamelCase.
var causePattern = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,62}$`)

// ParseRules reads an administrator's rules from a list in YAML or JSON.
func ParseRules(text string) (Rules, error) {
	var rules Rules
	if err := yaml.UnmarshalStrict([]byte(text), &rules); err != nil {
		return nil, fmt.Errorf("write a list of rules, each with pattern, cause, summary and remedy: %w", err)
	}
	for i, rule := range rules {
		isWorkerCauseValid := rule.WorkerCause == "" || causePattern.MatchString(rule.WorkerCause)
		if !causePattern.MatchString(rule.Cause) || !isWorkerCauseValid {
			return nil, fmt.Errorf("rule %d: write the cause as one CamelCase word, such as VaultSealed", i+1)
		}
		if !reasons.CanNameFailure(rule.Cause) || !reasons.CanNameFailure(rule.WorkerCause) {
			return nil, fmt.Errorf("rule %d: Stoker gives that cause another meaning; choose a new word", i+1)
		}
	}
	return rules, rules.compile()
}

func (r Rules) compile() error {
	for i := range r {
		if err := r[i].compile(); err != nil {
			return fmt.Errorf("rule %d: %w", i+1, err)
		}
	}
	return nil
}

func (r *Rule) compile() error {
	switch _, isKnownMemory := sizesByMemory[r.Memory]; {
	case !isKnownMemory:
		return errors.New("memory: write heap, overhead or python, or leave it out")
	case r.Pattern == "" && len(r.ExitCodes) == 0:
		return errors.New("it would match every failure; give it a pattern or exitCodes")
	case r.Engine != "" && r.Engine != Spark && r.Engine != Flink:
		return errors.New("engine: write spark or flink, or leave it out")
	case r.Summary == "" || r.Remedy == "":
		return errors.New("give it a summary and a remedy, each a sentence")
	}

	known := []string{"pod", "Pod"}
	for _, field := range []struct {
		name, text string
		compiled   **regexp.Regexp
	}{
		{"pattern", r.Pattern, &r.pattern},
		{"stackPattern", r.StackPattern, &r.stackPattern},
		{"logPattern", r.LogPattern, &r.logPattern},
	} {
		compiled, err := regexp.Compile(field.text)
		if err != nil {
			return fmt.Errorf("%s: %w; write it in RE2 syntax", field.name, err)
		}
		*field.compiled = compiled
		known = append(known, compiled.SubexpNames()...)
	}

	var err error
	expandPlaceholders(r.Summary+r.Remedy, func(placeholder string) string {
		kind, key, _ := strings.Cut(placeholder, ":")
		_, isSetting := settingDefaults[key]
		if !slices.Contains(known, placeholder) && (!isSetting || kind != "field" && kind != "value") {
			err = fmt.Errorf("${%s} is not a group of a pattern; name a group as in (?P<name>\\w+)", placeholder)
		}
		return ""
	})
	return err
}

var placeholderPattern = regexp.MustCompile(`\$\{[^}]*}`)

// expandPlaceholders replaces each ${NAME} in a text with what valueOf returns for NAME.
func expandPlaceholders(text string, valueOf func(name string) string) string {
	return placeholderPattern.ReplaceAllStringFunc(text, func(placeholder string) string {
		return valueOf(strings.Trim(placeholder, "${}"))
	})
}

// observation is what rules are matched against.
type observation struct {
	// errorText is the text for Rule.Pattern.
	errorText  string
	stackTrace string
	log        string
	exitCode   int32
	// role is the role of the pod in which the error arose.
	role Role
}

// match returns the first rule that matches, and what the named groups of its patterns have matched.
func (r Rules) match(engine Engine, observed *observation) (*Rule, map[string]string) {
	for i := range r {
		if groups, isMatch := r[i].match(engine, observed); isMatch {
			return &r[i], groups
		}
	}
	return nil, nil
}

func (r *Rule) match(engine Engine, observed *observation) (groups map[string]string, isMatch bool) {
	isForEngine := r.Engine == "" || (r.Engine == Flink) == (engine == Flink)
	if !isForEngine || len(r.ExitCodes) > 0 && !slices.Contains(r.ExitCodes, observed.exitCode) {
		return nil, false
	}

	groups = map[string]string{}
	matches := func(pattern *regexp.Regexp, text string) bool {
		match := pattern.FindStringSubmatch(text)
		for i, value := range match {
			// The alternatives of a pattern may have groups of the same name.
			if name := pattern.SubexpNames()[i]; name != "" && value != "" {
				groups[name] = value
			}
		}
		return match != nil
	}
	return groups, matches(r.pattern, observed.errorText) && matches(r.stackPattern, observed.stackTrace) &&
		matches(r.logPattern, observed.log)
}

// expand fills in the placeholders of a rule's summary or remedy.
func (c *Classifier) expand(text string, role Role, groups map[string]string) string {
	return expandPlaceholders(text, func(placeholder string) string {
		switch kind, key, _ := strings.Cut(placeholder, ":"); kind {
		case "pod":
			return c.podTitle(role)
		case "Pod":
			return c.podSubject(role)
		case "field":
			return c.setting(role, key).Field
		case "value":
			return messages.Quote(c.setting(role, key).Value, nil)
		default:
			return c.Quote(groups[placeholder])
		}
	})
}
