package spark

import (
	"regexp"
	"slices"
	"strings"
)

var sensitiveName = regexp.MustCompile(`(?i)secret|passw|pwd|token|credential|key$`)

// IsSensitive reports whether a name is like a secret's.
func IsSensitive(name string) bool { return sensitiveName.MatchString(name) }

// Secrets gathers the values that must not be quoted in a status.
type Secrets []string

// Add counts a value that is too short to tell from a common word only under a name like a secret's.
func (s *Secrets) Add(name, value string) {
	if value = strings.TrimSpace(value); len(value) >= 8 || len(value) >= 3 && sensitiveName.MatchString(name) {
		*s = append(*s, value)
	}
}

// AddWords finds the values in words such as -Dpassword=x or --token x.
func (s *Secrets) AddWords(words []string) {
	for i, word := range words {
		name, value, joined := strings.Cut(word, "=")
		if !joined && strings.HasPrefix(word, "-") && i+1 < len(words) {
			value = words[i+1]
		}
		if sensitiveName.MatchString(name) {
			s.Add(name, value)
		}
	}
}

// Confidential returns the job's values that must not be quoted in a status: those of its configuration and variables,
// and of arguments that are named like secrets.
func (j *Job) Confidential() []string {
	var values Secrets
	for key, setting := range j.Conf {
		// The rest under this prefix shapes the pods, which anyone who reads a status can see.
		if !strings.HasPrefix(key, "spark.kubernetes.") || strings.HasPrefix(key, Driver.EnvPrefix()) {
			values.Add(key, setting.Value)
			values.AddWords(strings.Fields(setting.Value))
		}
	}
	for _, role := range []*Role{&j.Driver, &j.Executor} {
		variables := role.Env
		for _, container := range slices.Concat(role.Template.Spec.Containers, role.Template.Spec.InitContainers) {
			variables = slices.Concat(variables, container.Env)
		}
		for _, variable := range variables {
			values.Add(variable.Name, variable.Value)
		}
	}
	values.AddWords(j.Arguments)
	return values
}
