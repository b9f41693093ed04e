{{/* Helm reads a name such as 123 or true as a number or a boolean, and would print a long number with an exponent. */}}
{{- define "stoker.text" -}}
{{ if kindIs "float64" . }}{{ int64 . }}{{ else }}{{ . }}{{ end }}
{{- end }}

{{- define "stoker.texts" -}}
{{- $texts := list }}
{{- range . }}{{ $texts = append $texts (include "stoker.text" .) }}{{ end }}
{{- toJson $texts }}
{{- end }}

{{/* The lists below are JSON. */}}
{{- define "stoker.watched" -}}
{{ include "stoker.texts" .Values.watchNamespaces }}
{{- end }}

{{- define "stoker.jobNamespaces" -}}
{{ include "stoker.texts" (.Values.jobNamespaces | default .Values.watchNamespaces | default (list .Release.Namespace)) }}
{{- end }}

{{/* Where the operator has Roles, or one empty name if it has a ClusterRole. */}}
{{- define "stoker.roleNamespaces" -}}
{{ if and .Values.watchNamespaces (not (include "stoker.selectorText" .)) }}{{ include "stoker.watched" . }}{{ else }}[""]{{ end }}
{{- end }}

{{/* A selector as a list of matchExpressions, whichever way it was written. Takes root, and the key of its value. */}}
{{- define "stoker.expressions" -}}
{{- $selector := get .root.Values .key | default dict }}
{{- $expressions := list }}
{{- if kindIs "string" $selector }}
{{- range $term := regexFindAll `[^,(]+(\([^)]*\))?` $selector -1 }}
{{- $key := regexFind `[\w./-]+` $term }}
{{- $form := regexReplaceAll `^(!?)\s*[\w./-]+\s*(==|=|!=|in|notin|)(.*)$` (trim $term) "$1$2;$3" | splitn ";" 2 }}
{{- $operator := get (dict "" "Exists" "!" "DoesNotExist" "=" "In" "==" "In" "in" "In" "!=" "NotIn" "notin" "NotIn") $form._0 }}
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
{{- $expressions = append $expressions (dict "key" $key "operator" "In" "values" (list (include "stoker.text" $value))) }}
{{- end }}
{{- $expressions = concat $expressions ($selector.matchExpressions | default list) }}
{{- end }}
{{- toJson ($expressions | default list) }}
{{- end }}

{{/* The same as text. */}}
{{- define "stoker.terms" -}}
{{- $terms := list }}
{{- range include "stoker.expressions" . | fromJsonArray }}
{{- if has .operator (list "In" "NotIn") }}
{{- $terms = append $terms (printf "%s %s (%s)" .key (lower .operator) (join "," .values)) }}
{{- else }}
{{- $terms = append $terms (print (ternary "" "!" (eq .operator "Exists")) .key) }}
{{- end }}
{{- end }}
{{- join "," $terms }}
{{- end }}

{{- define "stoker.selectorText" -}}
{{ include "stoker.terms" (dict "root" . "key" "watchNamespaceSelector") }}
{{- end }}

{{/* The scope as namespace selectors by name. One selector cannot say "or", so a list beside a selector makes two. */}}
{{- define "stoker.scopes" -}}
{{- $scopes := dict }}
{{- $selected := include "stoker.expressions" (dict "root" . "key" "watchNamespaceSelector") | fromJsonArray }}
{{- with include "stoker.watched" . | fromJsonArray }}
{{- $_ := set $scopes "listed" (dict "matchExpressions" (list (dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" .))) }}
{{- if $selected }}{{ $selected = append $selected (dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" .) }}{{ end }}
{{- end }}
{{- with $selected }}{{ $_ := set $scopes "selected" (dict "matchExpressions" .) }}{{ end }}
{{- $scopes | default (dict "all" dict) | toJson }}
{{- end }}
