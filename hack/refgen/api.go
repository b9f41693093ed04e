package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// api is one package under api/, and its page.
type api struct {
	file, folder, title string
	types               map[string]*ast.TypeSpec
}

// apis holds each by the name under which another would import it.
var apis = map[string]*api{
	"commonv1":  {file: "common.md", folder: "common/v1", title: "Fields of every kind"},
	"v1beta2":   {file: "kubeflow.md", folder: "kubeflow/v1beta2", title: "sparkoperator.k8s.io/v1beta2"},
	"v1alpha1":  {file: "kubeflow-connect.md", folder: "kubeflow/v1alpha1", title: "sparkoperator.k8s.io/v1alpha1"},
	"apache":    {file: "apache.md", folder: "apache/v1", title: "spark.apache.org/v1"},
	"stackable": {file: "stackable.md", folder: "stackable/v1alpha1", title: "spark.stackable.tech/v1alpha1"},
	"flink":     {file: "flink.md", folder: "flink/v1beta1", title: "flink.apache.org/v1beta1"},
}

func (a *api) read(repository string) error {
	files, err := filepath.Glob(filepath.Join(repository, "api", a.folder, "*.go"))
	if err != nil {
		return err
	}
	a.types = map[string]*ast.TypeSpec{}
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			if group, is := declaration.(*ast.GenDecl); is && group.Tok == token.TYPE {
				spec, _ := group.Specs[0].(*ast.TypeSpec)
				if len(group.Specs) > 1 {
					return fmt.Errorf("%s: declare %s alone", name, spec.Name)
				}
				spec.Doc, a.types[spec.Name.Name] = group.Doc, spec
			}
		}
	}
	return nil
}

// page has the kinds first, and then the other objects.
func (a *api) page() string {
	var kinds, others strings.Builder
	for _, name := range slices.Sorted(maps.Keys(a.types)) {
		object, isObject := a.types[name].Type.(*ast.StructType)
		_, isRoot := marker(a.types[name].Doc, "object:root=")
		if !isObject || !ast.IsExported(name) || isRoot && strings.HasSuffix(name, "List") {
			continue
		}
		part := &others
		if isRoot {
			part = &kinds
		}
		fmt.Fprintf(part, "\n## %s\n\n%s\n\n| Field | Type | Meaning |\n|---|---|---|\n", name, prose(a.types[name].Doc))
		for _, field := range object.Fields.List {
			part.WriteString(a.row(field))
		}
	}
	return fmt.Sprintf("# %s\n\nGenerated from `api/` by `make generate`. A type with no link is Kubernetes' own.\n%s%s", a.title, &kinds, &others)
}

func (a *api) row(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	tag, _ := strconv.Unquote(field.Tag.Value)
	name, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
	switch kind := a.typeName(field.Type); {
	case name == "-", len(field.Names) == 0 && strings.HasSuffix(kind, "Meta"):
		return ""
	case name == "":
		return fmt.Sprintf("| | %s | Its fields stand here too. |\n", kind)
	default:
		meaning := prose(field.Doc)
		if values, has := marker(field.Doc, "validation:Enum="); has {
			kind = "`" + strings.ReplaceAll(values, ";", "`, `") + "`"
		}
		if value, has := marker(field.Doc, "default="); has {
			meaning += " The default is `" + value + "`."
		}
		return fmt.Sprintf("| `%s` | %s | %s |\n", name, kind, strings.ReplaceAll(meaning, "|", `\|`))
	}
}

func (a *api) typeName(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.StarExpr:
		return a.typeName(e.X)
	case *ast.ArrayType:
		return "list of " + a.typeName(e.Elt)
	case *ast.MapType:
		return "map of " + a.typeName(e.Value)
	case *ast.SelectorExpr:
		if other := apis[types.ExprString(e.X)]; other != nil {
			return other.typeName(e.Sel)
		}
		return e.Sel.Name
	}
	name := types.ExprString(expression)
	if ours := a.types[name]; ours != nil {
		if _, isObject := ours.Type.(*ast.StructType); isObject {
			return fmt.Sprintf("[%s](%s#%s)", name, a.file, strings.ToLower(name))
		}
		return a.typeName(ours.Type)
	}
	return name
}

// prose is a comment without its markers. Markdown would take an angle bracket for HTML.
func prose(comment *ast.CommentGroup) string {
	lines := slices.DeleteFunc(strings.Split(comment.Text(), "\n"), func(line string) bool { return line == "" || line[0] == '+' })
	return strings.ReplaceAll(strings.Join(lines, " "), "<", `\<`)
}

func marker(comment *ast.CommentGroup, name string) (string, bool) {
	_, after, has := strings.Cut(comment.Text(), "+kubebuilder:"+name)
	value, _, _ := strings.Cut(after, "\n")
	return value, has
}
