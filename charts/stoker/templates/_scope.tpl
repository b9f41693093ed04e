{{/*
A name as text. Helm reads a name such as 123 or true as a number or a boolean, and would print a long number with
an exponent.
*/}}
{{- define "stoker.toString" -}}
{{ if kindIs "float64" . }}{{ int64 . }}{{ else }}{{ . }}{{ end }}
{{- end }}

{{/* A list of names as a JSON list of strings. */}}
{{- define "stoker.toStrings" -}}
{{- $strings := list }}
{{- range . }}{{ $strings = append $strings (include "stoker.toString" .) }}{{ end }}
{{- toJson $strings }}
{{- end }}

{{/* The value watchNamespaces, as a JSON list. */}}
{{- define "stoker.watchedNamespaces" -}}
{{ include "stoker.toStrings" .Values.watchNamespaces }}
{{- end }}

{{/* The namespaces that get the shared ServiceAccounts for jobs, as a JSON list. */}}
{{- define "stoker.jobNamespaces" -}}
{{ include "stoker.toStrings" (.Values.jobNamespaces | default .Values.watchNamespaces | default
  (list .Release.Namespace)) }}
{{- end }}

{{/* The namespaces in which the operator has a Role, as a JSON list. It is one empty name for a ClusterRole. */}}
{{- define "stoker.roleNamespaces" -}}
{{- if and .Values.watchNamespaces (not (include "stoker.namespaceSelectorString" .)) }}
{{- include "stoker.watchedNamespaces" . }}
{{- else -}}
[""]
{{- end }}
{{- end }}

{{/*
A label selector as a JSON list of matchExpressions, whether it was written as text or as an object. Takes root, and
key, which names the selector's value.
*/}}
{{- define "stoker.selectorExpressions" -}}
{{- $selector := get .root.Values .key | default dict }}
{{- $expressions := list }}
{{- if kindIs "string" $selector }}
{{- range $term := regexFindAll `[^,(]+(\([^)]*\))?` $selector -1 }}
{{- $key := regexFind `[\w./-]+` $term }}
{{- /* $form._0 is the operator, and $form._1 the values. */}}
{{- $form := regexReplaceAll `^(!?)\s*[\w./-]+\s*(==|=|!=|in|notin|)(.*)$` (trim $term) "$1$2;$3" | splitn ";" 2 }}
{{- $operator := get (dict "" "Exists" "!" "DoesNotExist" "=" "In" "==" "In" "in" "In" "!="
  "NotIn" "notin" "NotIn") $form._0 }}
{{- $hasValues := has $operator (list "In" "NotIn") }}
{{- if or (not $operator) (and $form._1 (not $hasValues)) }}
{{- fail (printf "%s: %q is not a term of a label selector; write it like team=data or tier in (a,b)" $.key $term) }}
{{- end }}
{{- $expression := dict "key" $key "operator" $operator }}
{{- if $hasValues }}{{ $_ := set $expression "values" ($form._1 | nospace | trimAll "()" | splitList ",") }}{{ end }}
{{- $expressions = append $expressions $expression }}
{{- end }}
{{- else }}
{{- range $key, $value := $selector.matchLabels }}
{{- $expressions = append $expressions
  (dict "key" $key "operator" "In" "values" (list (include "stoker.toString" $value))) }}
{{- end }}
{{- $expressions = concat $expressions ($selector.matchExpressions | default list) }}
{{- end }}
{{- toJson ($expressions | default list) }}
{{- end }}

{{/* A label selector as text, for a flag. Takes the arguments of stoker.selectorExpressions. */}}
{{- define "stoker.selectorString" -}}
{{- $terms := list }}
{{- range include "stoker.selectorExpressions" . | fromJsonArray }}
{{- if has .operator (list "In" "NotIn") }}
{{- $terms = append $terms (printf "%s %s (%s)" .key (lower .operator) (join "," .values)) }}
{{- else }}
{{- $terms = append $terms (print (ternary "" "!" (eq .operator "Exists")) .key) }}
{{- end }}
{{- end }}
{{- join "," $terms }}
{{- end }}

{{/* The value watchNamespaceSelector as text. */}}
{{- define "stoker.namespaceSelectorString" -}}
{{ include "stoker.selectorString" (dict "root" . "key" "watchNamespaceSelector") }}
{{- end }}

{{/*
The namespace selectors that together match the watched namespaces, as a JSON map by name. One selector cannot say
"or", so watchNamespaces beside watchNamespaceSelector makes two.
*/}}
{{- define "stoker.namespaceSelectors" -}}
{{- $selectors := dict }}
{{- $selected := include "stoker.selectorExpressions" (dict "root" . "key" "watchNamespaceSelector") | fromJsonArray }}
{{- with include "stoker.watchedNamespaces" . | fromJsonArray }}
{{- $isListed := dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" . }}
{{- $isNotListed := dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" . }}
{{- $_ := set $selectors "listed" (dict "matchExpressions" (list $isListed)) }}
{{- if $selected }}{{ $selected = append $selected $isNotListed }}{{ end }}
{{- end }}
{{- with $selected }}{{ $_ := set $selectors "selected" (dict "matchExpressions" .) }}{{ end }}
{{- $selectors | default (dict "all" dict) | toJson }}
{{- end }}
