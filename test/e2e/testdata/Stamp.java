import io.fabric8.kubernetes.api.model.PodBuilder;
import org.apache.spark.deploy.k8s.SparkPod;
import org.apache.spark.deploy.k8s.features.KubernetesFeatureConfigStep;

/** A feature step, which only a JVM at submission can run. It labels the driver. */
public class Stamp implements KubernetesFeatureConfigStep {
  @Override
  public SparkPod configurePod(SparkPod pod) {
    return new SparkPod(new PodBuilder(pod.pod()).editMetadata().addToLabels("stamped", "by-a-jvm").endMetadata().build(), pod.container());
  }
}
