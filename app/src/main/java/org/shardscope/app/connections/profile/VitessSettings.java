package org.shardscope.app.connections.profile;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.Optional;
import org.shardscope.client.net.Address;

/**
 * What Vitess has beyond a MySQL port.
 *
 * @param tabletRules as {@link org.shardscope.client.net.AddressRules} reads them
 * @param callerId whom schema changes are made as; empty unless the tablets enforce table ACLs
 */
public record VitessSettings(ServiceSettings vtctld, String gatewayHttp, String tabletRules, String callerId) {
    public static final VitessSettings NONE = new VitessSettings(ServiceSettings.NONE, "", "", "");

    public VitessSettings {
        vtctld = requireNonNullElse(vtctld, ServiceSettings.NONE);
    }

    public Optional<URI> gatewayUri() {
        if (gatewayHttp.isEmpty()) {
            return Optional.empty();
        }
        String text = gatewayHttp.contains("://") ? gatewayHttp : "http://" + gatewayHttp;
        // An account in the address would be saved with it.
        if (!text.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            throw new IllegalArgumentException("Give vtgate's HTTP address as host:port, or as a URL with no account.");
        }
        URI uri = URI.create(text);
        var _ = Address.parse(uri.getRawAuthority(), 1);
        return Optional.of(uri);
    }
}
