package checkup

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/review"
	"stoker.dev/stoker/internal/view"
)

func (c *checkup) checkCRDs(ctx context.Context, operator *view.Operator) error {
	before := len(c.results)
	for _, kind := range operator.Kinds {
		apply := "`stoker crds --apis " + kind.API + " | kubectl apply --server-side --force-conflicts -f -`"
		switch at := slices.IndexFunc(c.kinds, func(s *inspect.Served) bool { return s.Kind == kind }); {
		case at < 0:
			c.say(Error, fmt.Sprintf("%s is missing, so %s does not serve it", kind.CRD(), operator), "run "+apply)
		case !c.kinds[at].IsOurs && !kind.IsData:
			c.say(Error, fmt.Sprintf("%s is another operator's, so %s does not serve it", kind.CRD(), operator), "hand it over by the steps of docs/migration.md")
		case c.kinds[at].IsOurs:
			if isCurrent, err := c.isCurrent(ctx, kind); err != nil {
				return err
			} else if !isCurrent {
				c.say(Warning, fmt.Sprintf("%s is not that of Stoker %s, so fields may be dropped", kind.CRD(), charts.Version()), "run "+apply)
			}
		}
	}
	c.passUnless(before, fmt.Sprintf("the %d CRDs that %s serves are current", len(operator.Kinds), operator))
	return nil
}

func (c *checkup) isCurrent(ctx context.Context, kind *dialect.Kind) (bool, error) {
	stored, err := c.cluster.Core.Discovery().RESTClient().Get().AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", kind.CRD()).Do(ctx).Raw()
	if err != nil {
		return false, err
	}
	text, err := charts.CRD(kind.CRD())
	var live, own apiextensionsv1.CustomResourceDefinition
	err = cmp.Or(err, json.Unmarshal(stored, &live), yaml.Unmarshal(text, &own))
	return equality.Semantic.DeepEqual(live.Spec.Versions, own.Spec.Versions), err
}

func (c *checkup) checkPermissions(ctx context.Context, operator *view.Operator) error {
	before, needs := len(c.results), operator.Install.Needs(access.Operator)
	missing, err := review.Anywhere(c.cluster.API, operator.Namespace, operator.Account).Missing(ctx, needs)
	if err != nil {
		return err
	}
	for _, need := range missing {
		c.say(Error, fmt.Sprintf("%s may not %s in %s, so %s", operator, need.Action, cmp.Or(need.Namespace, "all namespaces"), need.Without),
			"upgrade the chart, or apply the roles that `stoker rbac` prints for the operator's flags")
	}
	c.passUnless(before, fmt.Sprintf("%s has all %d permissions that it needs", operator, len(needs)))
	return nil
}
