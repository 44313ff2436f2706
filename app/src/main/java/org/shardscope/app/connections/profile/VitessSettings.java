package org.shardscope.app.connections.profile;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.kubernetes.PodRoute;
import org.shardscope.client.net.Address;

/**
 * What Vitess has beyond a MySQL port.
 *
 * @param gatewayHttp of each vtgate, with commas or spaces between
 * @param tabletRules as {@link org.shardscope.client.net.AddressRules} reads them
 * @param callerId whom schema changes are made as; empty unless the tablets enforce table ACLs
 * @param kubernetes with it, the profile's addresses are those of a {@link PodRoute}
 */
public record VitessSettings(
        ServiceSettings vtctld,
        String gatewayHttp,
        String tabletRules,
        String callerId,
        @Nullable PrometheusSettings prometheus,
        @Nullable KubernetesSettings kubernetes) {
    public static final VitessSettings NONE = new VitessSettings(ServiceSettings.NONE, "", "", "", null, null);

    public VitessSettings {
        vtctld = requireNonNullElse(vtctld, ServiceSettings.NONE);
    }

    public List<URI> gatewayUris() {
        return gatewayUris(gatewayHttp);
    }

    public static List<URI> gatewayUris(String list) {
        return Splitter.onPattern("[,\\s]")
                .omitEmptyStrings()
                .splitToStream(list)
                .map(typed -> httpRoot(typed, "vtgate's HTTP address"))
                .distinct()
                .toList();
    }

    public static URI httpRoot(String typed, String name) {
        String text = typed.contains("://") ? typed : "http://" + typed;
        // An account in the address would be saved with it.
        if (!text.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            throw new IllegalArgumentException("Give " + name + " as host:port, or as a URL with no account.");
        }
        URI uri = URI.create(text);
        var _ = Address.parse(uri.getRawAuthority(), 1);
        return uri;
    }
}
