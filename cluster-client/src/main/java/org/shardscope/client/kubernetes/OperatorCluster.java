package org.shardscope.client.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.client.net.ConnectFailure;

/** A {@code VitessCluster} of Vitess's operator, known by the labels on its pods. */
public record OperatorCluster(String namespace, String name) implements Comparable<OperatorCluster> {
    static final String LABEL = "planetscale.com/";

    private static final Pattern TYPED = Pattern.compile("([a-z0-9-]+)/([a-z0-9.-]+)");

    /** Reads {@code namespace/name}. */
    public static OperatorCluster parse(String text) {
        Matcher parts = TYPED.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Give the VitessCluster as namespace/name.");
        }
        return new OperatorCluster(parts.group(1), parts.group(2));
    }

    /** Those with a vtgate or a vtctld: in all namespaces if the account may look there, and else in the context's. */
    public static List<OperatorCluster> all(KubeApi api) throws ConnectFailure, InterruptedException {
        String selector = LABEL + "component in (vtgate,vtctld)";
        List<JsonNode> pods;
        try {
            pods = api.pods("", selector);
        } catch (ConnectFailure e) {
            if (!KubeApi.isForbidden(e)) {
                throw e;
            }
            pods = api.pods(api.namespace(), selector);
        }
        return pods.stream()
                .map(pod -> new OperatorCluster(pod.at("/metadata/namespace").asText(), label(pod, "cluster")))
                .filter(cluster -> !cluster.name().isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    static String label(JsonNode pod, String name) {
        return pod.at("/metadata/labels").path(LABEL + name).asText();
    }

    List<JsonNode> pods(KubeApi api, String component) throws ConnectFailure, InterruptedException {
        return api.pods(namespace, LABEL + "cluster=" + name + "," + LABEL + "component=" + component);
    }

    @Override
    public int compareTo(OperatorCluster other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
