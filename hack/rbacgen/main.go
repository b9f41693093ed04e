// Command rbacgen writes what package access says into the chart and the docs.
//
//	rbacgen REPOSITORY
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/access"
)

const origin = "Generated from internal/access by `make generate`."

// chartData is what the chart's templates make their roles from.
type chartData struct {
	Grants           []grant                                `json:"grants"`
	SharedJobRoles   map[access.Feature][]rbacv1.PolicyRule `json:"sharedJobRoles"`
	JobRoles         []access.JobRole                       `json:"jobRoles"`
	MostDeclarations int                                    `json:"mostDeclarations"`
}

// grant is the rules that an identity has in one place while some features are on.
type grant struct {
	Identity access.Identity     `json:"identity"`
	Place    access.Place        `json:"place"`
	When     []access.Feature    `json:"when"`
	Rules    []rbacv1.PolicyRule `json:"rules"`
}

func main() {
	engines, shared := []access.Feature{access.Spark, access.Flink}, map[access.Feature][]rbacv1.PolicyRule{}
	for _, engine := range engines {
		shared[engine] = access.Rules(access.OfJob(access.JobFeatures(engine)))
	}
	data, err := yaml.Marshal(chartData{grants(), shared, access.JobRoles(engines...), access.MostDeclarations})
	err = errors.Join(err,
		os.WriteFile(filepath.Join(os.Args[1], "charts", "stoker", "files", "permissions.yaml"), append([]byte("# "+origin+"\n"), data...), 0o644),
		os.WriteFile(filepath.Join(os.Args[1], "docs", "permissions.md"), []byte(page()), 0o644))
	if err != nil {
		log.Fatal(err)
	}
}

func grants() (all []grant) {
	var order []string
	groups := map[string][]access.Permission{}
	for _, p := range access.All() {
		key := fmt.Sprint(p.Identity, p.Place, p.When)
		if p.Identity != access.Job && groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], p)
	}
	for _, key := range order {
		first := groups[key][0]
		all = append(all, grant{first.Identity, first.Place, first.When, access.Rules(groups[key])})
	}
	return all
}

var places = map[access.Place]string{access.InJobNamespaces: "jobs'", access.AtHome: "Stoker's", access.InCluster: "cluster"}

func page() string {
	var text strings.Builder
	text.WriteString("<!-- " + origin + " -->\n# Permissions\n\n")
	text.WriteString("A permission is granted only while all its features are on. [security.md](security.md#features) says what switches each.\n")
	for _, identity := range []access.Identity{access.Operator, access.Webhook, access.Submitter, access.Job} {
		fmt.Fprintf(&text, "\n## The %s\n\n| Features | Namespace | Resource | Verbs | Without it |\n|---|---|---|---|---|\n", identity)
		for _, p := range access.All() {
			if p.Identity != identity {
				continue
			}
			target := "`" + access.Action{Group: p.Group, Resource: p.Resource}.Target() + "`"
			if len(p.Names) > 0 {
				target += ", by name"
			}
			fmt.Fprintf(&text, "| %s | %s | %s | %s | %s |\n", strings.ReplaceAll(strings.Trim(fmt.Sprint(p.When), "[]"), " ", ", "),
				places[p.Place], target, strings.Join(p.Verbs, ", "), p.Without)
		}
	}
	return text.String()
}
