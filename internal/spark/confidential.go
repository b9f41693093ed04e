package spark

import (
	"regexp"
	"slices"
	"strings"
)

var sensitiveName = regexp.MustCompile(`(?i)secret|passw|pwd|token|credential|key$`)

// Confidential returns the job's values that must not be quoted in a status: those of its configuration and variables,
// and of arguments that are named like secrets. A value too short to tell from a common word counts only under such a name.
func (j *Job) Confidential() (values []string) {
	add := func(name, value string) {
		if value = strings.TrimSpace(value); len(value) >= 8 || len(value) >= 3 && sensitiveName.MatchString(name) {
			values = append(values, value)
		}
	}
	// A word such as -Dpassword=x or --token=x holds a value of its own.
	addWords := func(words []string) {
		for i, word := range words {
			name, value, joined := strings.Cut(word, "=")
			if !joined && strings.HasPrefix(word, "-") && i+1 < len(words) {
				value = words[i+1]
			}
			if sensitiveName.MatchString(name) {
				add(name, value)
			}
		}
	}

	for key, setting := range j.Conf {
		// The rest under this prefix shapes the pods, which anyone who reads a status can see.
		if !strings.HasPrefix(key, "spark.kubernetes.") || strings.HasPrefix(key, Driver.EnvPrefix()) {
			add(key, setting.Value)
			addWords(strings.Fields(setting.Value))
		}
	}
	for _, role := range []*Role{&j.Driver, &j.Executor} {
		variables := role.Env
		for _, container := range slices.Concat(role.Template.Spec.Containers, role.Template.Spec.InitContainers) {
			variables = slices.Concat(variables, container.Env)
		}
		for _, variable := range variables {
			add(variable.Name, variable.Value)
		}
	}
	addWords(j.Arguments)
	return values
}
