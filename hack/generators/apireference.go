package generators

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/kinds"
)

const (
	referenceDir = "docs/reference/"
	// commonImportName is the name under which every API package imports api/common/v1.
	commonImportName = "commonv1"
)

// apiPackage is one Go package of API types, which gets one page.
type apiPackage struct {
	dir, page, title string
	types            map[string]*ast.TypeSpec
	// imported holds the other API packages that a field's type can name, by their import name.
	imported map[string]*apiPackage
}

// APIReference returns one page for each Go package that has a kind's type, and one for the fields of every kind.
func APIReference(repository fs.FS, descriptors []*kinds.Descriptor) (Files, error) {
	packages := apiPackages(descriptors)
	for _, pkg := range packages {
		if err := pkg.parse(repository); err != nil {
			return nil, err
		}
	}

	files := Files{}
	for _, pkg := range packages {
		path := referenceDir + pkg.page
		if _, isTaken := files[path]; isTaken {
			return nil, fmt.Errorf("%s is the page of two packages; set ReferencePage for the kinds of %s", path, pkg.dir)
		}
		files[path] = pkg.render()
	}
	return files, nil
}

// apiPackages returns the common package and the packages of the kinds. A package can name the common package, and
// the other packages of its API group, which it imports under their version.
func apiPackages(descriptors []*kinds.Descriptor) []*apiPackage {
	common := &apiPackage{dir: "api/common/v1", page: "common.md", title: "Fields of every kind"}
	packages := []*apiPackage{common}
	importsByGroup := map[string]map[string]*apiPackage{}

	for _, kind := range descriptors {
		if importsByGroup[kind.Group] == nil {
			importsByGroup[kind.Group] = map[string]*apiPackage{commonImportName: common}
		}
		imports := importsByGroup[kind.Group]
		if imports[kind.Version] != nil {
			continue
		}

		pkg := &apiPackage{
			dir:      strings.TrimPrefix(kind.GoType.PkgPath(), modulePrefix),
			page:     kind.API.Name + ".md",
			title:    kind.GroupVersion().String(),
			imported: imports,
		}
		if kind.ReferencePage != "" {
			pkg.page = kind.ReferencePage
		}
		imports[kind.Version] = pkg
		packages = append(packages, pkg)
	}
	return packages
}

// parse reads the type declarations of the package, with their comments.
func (p *apiPackage) parse(repository fs.FS) error {
	paths, err := fs.Glob(repository, p.dir+"/*.go")
	if err != nil {
		return err
	}
	p.types = map[string]*ast.TypeSpec{}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		if err := p.parseFile(repository, path); err != nil {
			return err
		}
	}
	return nil
}

func (p *apiPackage) parseFile(repository fs.FS, path string) error {
	source, err := fs.ReadFile(repository, path)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.ParseComments)
	if err != nil {
		return err
	}

	for _, node := range file.Decls {
		declaration, isGeneric := node.(*ast.GenDecl)
		if !isGeneric || declaration.Tok != token.TYPE {
			continue
		}
		spec, _ := declaration.Specs[0].(*ast.TypeSpec)
		if len(declaration.Specs) > 1 {
			return fmt.Errorf("%s: declare %s outside a group of types, so that it has its own comment", path, spec.Name)
		}
		spec.Doc = declaration.Doc
		p.types[spec.Name.Name] = spec
	}
	return nil
}

// render returns the page. The kinds come first, and then the other structs.
func (p *apiPackage) render() string {
	var kindSections, otherSections strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.types)) {
		spec := p.types[name]
		structType, isStruct := spec.Type.(*ast.StructType)
		_, isKind := markerValue(spec.Doc, "object:root=")
		isList := isKind && strings.HasSuffix(name, "List")
		if !isStruct || !ast.IsExported(name) || isList {
			continue
		}

		out := &otherSections
		if isKind {
			out = &kindSections
		}
		fmt.Fprintf(out, "\n## %s\n\n%s\n\n| Field | Type | Meaning |\n|---|---|---|\n", name, commentText(spec.Doc))
		for _, field := range structType.Fields.List {
			out.WriteString(p.fieldRow(field))
		}
	}
	return fmt.Sprintf("# %s\n\n%s A type with no link is Kubernetes' own.\n%s%s",
		p.title, generatedFrom("`api/`"), &kindSections, &otherSections)
}

// fieldRow returns the table row of a field, or "" for a field that the page leaves out.
func (p *apiPackage) fieldRow(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	tag, _ := strconv.Unquote(field.Tag.Value)
	jsonName, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
	typeText := p.describeType(field.Type)

	isEmbeddedMetadata := len(field.Names) == 0 && strings.HasSuffix(typeText, "Meta")
	if jsonName == "-" || isEmbeddedMetadata {
		return ""
	}
	if jsonName == "" {
		return fmt.Sprintf("| | %s | The fields of this type are inlined here. |\n", typeText)
	}

	meaning := commentText(field.Doc)
	if values, isEnum := markerValue(field.Doc, "validation:Enum="); isEnum {
		typeText = "`" + strings.ReplaceAll(values, ";", "`, `") + "`"
	}
	if value, hasDefault := markerValue(field.Doc, "default="); hasDefault {
		meaning += " The default is `" + value + "`."
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", jsonName, typeText, strings.ReplaceAll(meaning, "|", `\|`))
}

// describeType returns a type in words, with a link if the type is one of Stoker's structs.
func (p *apiPackage) describeType(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.StarExpr:
		return p.describeType(expression.X)
	case *ast.ArrayType:
		return "list of " + p.describeType(expression.Elt)
	case *ast.MapType:
		return "map of " + p.describeType(expression.Value)
	case *ast.SelectorExpr:
		if other := p.imported[types.ExprString(expression.X)]; other != nil {
			return other.describeType(expression.Sel)
		}
		return expression.Sel.Name
	}

	name := types.ExprString(expression)
	spec := p.types[name]
	if spec == nil {
		return name
	}
	if _, isStruct := spec.Type.(*ast.StructType); isStruct {
		return fmt.Sprintf("[%s](%s#%s)", name, p.page, strings.ToLower(name))
	}
	return p.describeType(spec.Type)
}

// commentText returns a comment on one line, without its markers. It escapes <, which Markdown would take for HTML.
func commentText(comment *ast.CommentGroup) string {
	lines := slices.DeleteFunc(strings.Split(comment.Text(), "\n"), func(line string) bool {
		return line == "" || strings.HasPrefix(line, "+")
	})
	return strings.ReplaceAll(strings.Join(lines, " "), "<", `\<`)
}

// markerValue returns the rest of the line of the kubebuilder marker that starts with the prefix.
func markerValue(comment *ast.CommentGroup, prefix string) (string, bool) {
	_, rest, found := strings.Cut(comment.Text(), "+kubebuilder:"+prefix)
	value, _, _ := strings.Cut(rest, "\n")
	return value, found
}
