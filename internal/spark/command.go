package spark

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Language is what a job is written in. Its values are those of spark.kubernetes.resource.type.
type Language string

// The languages.
const (
	JVM    Language = "java"
	Python Language = "python"
	R      Language = "r"
)

// LanguageOf tells the language from the main file's extension, as spark-submit does.
func LanguageOf(mainFile string) Language {
	switch path.Ext(strings.TrimSpace(mainFile)) {
	case ".py":
		return Python
	case ".R", ".r":
		return R
	}
	return JVM
}

const (
	// noMainFile stands for the main file of a job whose class is already on the class path.
	noMainFile = "spark-internal"
	workDir    = "/opt/spark/work-dir"
)

// addCommand gives the image's entrypoint the arguments that run spark-submit in the pod.
func (b *builder) addCommand(d *draft) {
	mainFile := b.mainFile()
	b.locateDependencies(mainFile)

	args := []string{"driver"}
	if user := b.job.ProxyUser.Value; user != "" {
		args = append(args, "--proxy-user", user)
	}
	args = append(args, "--properties-file", confDir+"/"+PropertiesFile)
	if class := b.mainClass(mainFile); class != "" {
		args = append(args, "--class", class)
	}
	d.container.Args = slices.Concat(d.container.Args, args, []string{mainFile}, b.job.Arguments)

	if b.language == Python {
		python := b.conf.Get("spark.pyspark.python")
		if python != "" {
			d.addEnv("PYSPARK_PYTHON", python)
		}
		if python = cmp.Or(b.conf.Get("spark.pyspark.driver.python"), python); python != "" {
			d.addEnv("PYSPARK_DRIVER_PYTHON", python)
		}
	}
}

func (b *builder) mainFile() string {
	file := strings.TrimSpace(b.job.MainFile.Value)
	switch {
	case file == noMainFile, file == "" && b.job.MainClass.Value != "":
		return noMainFile
	case file == "":
		b.findings.Refuse(b.job.MainFile.Field, "there is nothing to run", "name a jar or script, as in local:///opt/app/job.py")
		return noMainFile
	}
	return b.locate(b.job.MainFile.Field, file)
}

func (b *builder) mainClass(mainFile string) string {
	class := b.job.MainClass
	if b.language != JVM {
		if class.Value != "" {
			b.findings.Warn(class.Field, "a script has no main class, so this is ignored", "remove it")
		}
		return map[Language]string{Python: "org.apache.spark.deploy.PythonRunner", R: "org.apache.spark.deploy.RRunner"}[b.language]
	}
	// Spark finds the class in the manifest of a jar that it fetches, but not of one that is already in the pod.
	if class.Value == "" && b.job.MainFile.Value != "" && (mainFile == noMainFile || strings.HasPrefix(mainFile, "local:")) {
		b.findings.Refuse(class.Field, "a Java or Scala job needs its main class", "set it, as in com.example.Main")
	}
	return class.Value
}

// locateDependencies rewrites the lists of files for the driver, which does all the fetching.
func (b *builder) locateDependencies(mainFile string) {
	for _, key := range []string{KeyJars, KeyFiles, KeyPyFiles, KeyArchives} {
		var uris []string
		for _, uri := range b.conf.List(key) {
			uri = b.locate(b.conf[key].Field, uri)
			if inWorkDir(uri) {
				b.findings.Warn(b.conf[key].Field, fmt.Sprintf("Spark deletes %q as it copies it onto itself", uri),
					"keep dependencies outside "+workDir)
			}
			uris = append(uris, uri)
		}
		if key == KeyJars && b.language == JVM && mainFile != noMainFile && !inWorkDir(mainFile) {
			uris = append(uris, mainFile)
		}
		if len(uris) > 0 || key == KeyPyFiles {
			b.write(key, strings.Join(uris, ","))
		}
	}
}

var (
	uriScheme   = regexp.MustCompile(`^[a-zA-Z][-+.a-zA-Z0-9]*:`)
	credentials = regexp.MustCompile(`[^/]*@|\?.*`)
)

// locate returns the URI under which the driver finds a file. To spark-submit, one without a scheme or with
// file: is on the submitter's disk, which here would be the operator's.
func (b *builder) locate(field, uri string) string {
	scheme := uriScheme.FindString(uri)
	if scheme != "" && !strings.EqualFold(scheme, "file:") {
		return uri
	}
	file := uri[len(scheme):]
	// A URL that has only lost its scheme may still hold a password or a token.
	shown := credentials.ReplaceAllString(uri, "***")
	switch {
	case b.conf.Has("spark.kubernetes.file.upload.path"):
		b.findings.Refuse(field, fmt.Sprintf("%q would be uploaded from the operator's disk", shown),
			"write local:// before a path in the image, or upload the file yourself and give its URL")
	case !strings.HasPrefix(file, "/"):
		b.findings.Refuse(field, fmt.Sprintf("%q is neither a URL nor an absolute path", shown), "write it like local:///opt/app/job.jar")
	default:
		b.findings.Warn(field, fmt.Sprintf("%q is read as a path in the pod", shown), "write local:// before the path to say so")
		return "local:///" + strings.TrimLeft(file, "/")
	}
	return uri
}

// inWorkDir reports whether a file lies where Spark copies dependencies to. The copy deletes its target first.
func inWorkDir(uri string) bool {
	file, local := strings.CutPrefix(uri, "local:")
	return local && path.Dir(path.Clean(file)) == workDir
}

// addIvyFolder gives Ivy a place to write, since the user of the official image has no home folder.
func (b *builder) addIvyFolder(d *draft) {
	const folder = "/var/data/ivy"
	options := b.conf.Get(Driver.Key("extraJavaOptions")) + b.conf.Get(Driver.Key("defaultJavaOptions"))
	moved := b.conf.Has("spark.jars.ivy") || b.conf.Has("spark.jars.ivySettings") || strings.Contains(options, "-Divy.")
	if b.conf.Get(KeyPackages) == "" || moved {
		return
	}
	d.mount(emptyDirVolume("spark-ivy", corev1.StorageMediumDefault), corev1.VolumeMount{MountPath: folder})
	b.write("spark.jars.ivy", folder)
}
