package why

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/lifecycle"
)

var (
	// denial matches the API server's words, whose quotes a client may have escaped.
	denial = regexp.MustCompile(`User \\*"system:serviceaccount:([-a-z0-9]+):([-.a-z0-9]+)\\*" cannot ([a-z]+) resource \\*"([a-z/]+)\\*" ` +
		`in API group \\*"([-.a-z0-9]*)\\*" in the namespace \\*"([-a-z0-9]+)`)
	fromClient     = regexp.MustCompile(`(?i)forbidden|KubernetesClientException`)
	lackingAccount = regexp.MustCompile(`^The account (\S+) may not `)
)

// Account returns the one that the job runs under, or would.
func (f *Facts) Account() string {
	if condition := f.Holds(commonv1.ConditionPermissionsMissing); condition != nil {
		if match := lackingAccount.FindStringSubmatch(condition.Message); match != nil {
			return match[1]
		}
	}
	if lead := f.Lead(); lead != nil {
		return lead.Object.Spec.ServiceAccountName
	}
	return cmp.Or(f.Preview.Account, f.Preview.OwnAccount, "default")
}

// denied returns what the job's account was last refused in its own namespace, or nil.
func (f *Facts) denied(said string) *access.Permission {
	for _, match := range slices.Backward(denial.FindAllStringSubmatch(said, -1)) {
		if match[1] == f.Namespace && match[2] == f.Account() && match[6] == f.Namespace {
			return &access.Permission{Verbs: []string{match[3]}, Resource: match[4], Group: match[5]}
		}
	}
	return nil
}

func (f *Facts) permission(c clue) Diagnosis {
	denied, lacks := f.denied(f.Log+"\n"+c.Message), f.Holds(commonv1.ConditionPermissionsMissing)
	// A driver that has failed otherwise may be denied something as it tidies up.
	diedOfIt := c.isOfProgram() && fromClient.MatchString(c.Message) && (denied != nil || lacks != nil) ||
		c.Reason == upgrade.ReasonJobManagerLost && denied != nil
	if c.Reason != lifecycle.ReasonAccountLacksPermissions && !diedOfIt {
		return Diagnosis{}
	}
	account, needed := f.Account(), access.OfJob(f.Preview.Calls)
	d := Diagnosis{
		Cause: MissingPermission, Summary: fmt.Sprintf("The account %s lacks permissions that the %s needs.", account, f.lead()),
		Next: "Apply this Role and its binding: `stoker why JOB --manifest | kubectl apply -f -`. " + f.thenGoesOn(),
	}
	if denied != nil {
		needed = append(needed, *denied)
		action := access.Action{Verb: denied.Verbs[0], Group: denied.Group, Resource: denied.Resource}
		d.Summary = fmt.Sprintf("The account %s may not %s, which the %s needs.", account, action, f.lead())
	}
	if lacks != nil && diedOfIt {
		d.Evidence = []Evidence{{"status", lacks.Message}}
	}
	meta := metav1.ObjectMeta{Namespace: f.Namespace, Name: cmp.Or(f.Preview.Role, f.Name)}
	var documents []string
	for _, object := range []runtime.Object{access.NewRole(meta, access.Rules(needed)), access.NewBinding(meta, f.Namespace, account)} {
		// A role always marshals.
		text, _ := yaml.Marshal(object)
		documents = append(documents, string(text))
	}
	d.Manifest = strings.Join(documents, "---\n")
	return d
}
