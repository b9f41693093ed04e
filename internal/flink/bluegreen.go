package flink

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
	"stoker.dev/stoker/internal/spelling"
)

// Pair is what the spec of a FlinkBlueGreenDeployment means.
type Pair struct {
	Findings finding.List
	// Invalid says why nothing can be started from this spec, or is empty.
	Invalid string
	Spec    json.RawMessage
	// Template is the plan of the template, and Colours that of each colour's deployment.
	Template *Plan
	Colours  map[v1beta1.Colour]*Plan
	// Labels and Annotations are the template's.
	Labels, Annotations map[string]string
	// Ingresses has the one that leads to each colour, or is empty.
	Ingresses map[v1beta1.Colour]*networkingv1.Ingress
	// Grace is how long a step of a switch may take, and Delay how long both colours run once the new one does.
	Grace, Delay, Interval time.Duration
}

const (
	templateField = "spec.template.spec"
	pairPrefix    = operatorPrefix + "bluegreen."
)

// ReadBlueGreen reads a spec of a FlinkBlueGreenDeployment: its present one, or the recorded one.
func ReadBlueGreen(settings *dialect.Settings, object *dialect.Object, raw json.RawMessage) *Pair {
	pair := &Pair{Spec: raw, Template: &Plan{}}
	spec, decoded := dialect.Decode[v1beta1.BlueGreenSpec](raw, "spec", &pair.Findings)
	pair.readConfiguration(settings, object.Namespace, spec.Configuration)
	if longest := maxName - len(v1beta1.Green.Of("")); len(object.Name) > longest {
		pair.Findings.Refuse("metadata.name", "this leaves no room for the colour in the id of a Flink cluster", fmt.Sprintf("use at most %d characters", longest))
	} else if decoded {
		pair.readTemplate(settings, object, &spec)
	}
	pair.Invalid = pair.Findings.Summary(finding.Error)
	if pair.Invalid == "" {
		pair.Invalid = pair.Template.Invalid
	}
	return pair
}

func (p *Pair) readConfiguration(settings *dialect.Settings, namespace string, written map[string]string) {
	own := conf{}
	for key, value := range written {
		own.set(key, value, fmt.Sprintf("spec.configuration[%q]", key))
	}
	r, known := reader{own.over(defaultsOf(settings, namespace, 0)), &p.Findings}, pairKeys()
	p.Grace, p.Delay = r.duration(known[0], 10*time.Minute), r.duration(known[1], 0)
	p.Interval = max(r.duration(known[2], PaceOf(settings).Progress), PaceOf(settings).Progress)
	for _, key := range own.keys() {
		if !slices.Contains(known, key) {
			p.Findings.Warn(own[key].field, "Stoker does not honour this", spelling.Or(key, known, "put Flink's options in "+templateField+".flinkConfiguration"))
		}
	}
}

func pairKeys() []string {
	return []string{pairPrefix + "abort.grace-period", pairPrefix + "deployment-deletion.delay", pairPrefix + "reconciliation.reschedule-interval"}
}

func (p *Pair) readTemplate(settings *dialect.Settings, object *dialect.Object, spec *v1beta1.BlueGreenSpec) {
	var written struct {
		Template struct{ Spec json.RawMessage }
	}
	_ = json.Unmarshal(p.Spec, &written)
	read := func(colour v1beta1.Colour, spec json.RawMessage) *Plan {
		return ReadDeployment(settings, &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: object.Namespace, Name: colour.Of(object.Name)}}, spec)
	}
	p.Labels, p.Annotations = spec.Template.Metadata.Labels, spec.Template.Metadata.Annotations
	spark.CheckMetadata(&p.Findings, "spec.template.metadata", p.Labels, p.Annotations)
	p.Template, p.Colours = read(v1beta1.Blue, written.Template.Spec), map[v1beta1.Colour]*Plan{}
	p.Ingresses = map[v1beta1.Colour]*networkingv1.Ingress{}
	for _, colour := range []v1beta1.Colour{v1beta1.Blue, v1beta1.Green} {
		child := read(colour, withColour(written.Template.Spec, spec.Template.Spec.Ingress, colour))
		p.Colours[colour] = child
		port := reader{child.conf, new(finding.List)}.port(restPort)
		if ingress := buildIngress(settings, &p.Findings, spec.Ingress, object, colour.Of(object.Name), port); ingress != nil {
			p.Ingresses[colour] = ingress
		}
	}
	for _, f := range p.Colours[v1beta1.Blue].Findings {
		f.Remedy = strings.ReplaceAll(f.Remedy, "spec.", templateField+".")
		if rest, isInSpec := strings.CutPrefix(f.Field, "spec"); isInSpec {
			f.Field = templateField + rest
		}
		p.Findings.Add(f)
	}
	p.checkJob()
}

func (p *Pair) checkJob() {
	switch plan := p.Template; {
	case plan.Job == nil:
		p.Findings.Refuse(templateField+".job", "a session cluster has no job to hand over", "describe the job, or make this a FlinkDeployment")
	case plan.FixedJobID() != "":
		p.Findings.Refuse(templateField+".flinkConfiguration", "under one "+keyJobID+", both colours would write to one folder of checkpoints", "remove it")
	case plan.IsStateful() && plan.SavepointDir == "":
		p.Findings.Warn(templateField+".flinkConfiguration", "a switch takes a savepoint, so with nowhere to write one the job is upgraded in place",
			"set "+keySavepointDir)
	}
}

// withColour keeps the two colours' own Ingresses apart.
func withColour(spec json.RawMessage, ingress *v1beta1.IngressSpec, colour v1beta1.Colour) json.RawMessage {
	if ingress == nil || ingress.Template == "" {
		return spec
	}
	address := string(colour) + "-" + scheme.ReplaceAllString(ingress.Template, "")
	if strings.HasPrefix(ingress.Template, "/") {
		if namePlaceholder.MatchString(ingress.Template) {
			return spec
		}
		address = "/" + string(colour) + ingress.Template
	}
	return merge(spec, json.RawMessage(`{"ingress":{"template":`+quoted(address)+`}}`), false)
}

// Steer returns a deployment's spec with some fields of its job set, and those with an empty value removed.
func Steer(spec json.RawMessage, fields map[string]string) json.RawMessage {
	var members, job map[string]json.RawMessage
	if json.Unmarshal(spec, &members) != nil || json.Unmarshal(members["job"], &job) != nil || job == nil {
		return spec
	}
	for name, value := range fields {
		job[name] = json.RawMessage(quoted(value))
	}
	maps.DeleteFunc(job, func(name string, _ json.RawMessage) bool { value, isSet := fields[name]; return isSet && value == "" })
	members["job"], _ = json.Marshal(job) //nolint:errchkjson // Its parts have all been parsed.
	spec, _ = json.Marshal(members)       //nolint:errchkjson // The same.
	return spec
}
