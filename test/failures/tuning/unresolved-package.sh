# The repository lacks the package.
# cause: UnresolvedPackage
# engines: spark-3.5.5 spark-4.1.2
cat >ivy.xml <<'XML'
<ivysettings>
  <settings defaultResolver="company"/>
  <resolvers><ibiblio name="company" m2compatible="true" root="http://maven.invalid/"/></resolvers>
</ivysettings>
XML
python_job --packages com.example:connector_2.12:1.0 --conf spark.jars.ivy=/tmp/ivy --conf spark.jars.ivySettings=ivy.xml <<'PYTHON'
print("never runs")
PYTHON
