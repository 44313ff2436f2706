package org.shardscope.app.connections.profile;

import static java.util.Objects.requireNonNullElse;

/** Where vtgate, vtctld or a plain server listens, and the account on it. */
public record ServiceSettings(String address, String user, boolean noPassword, TlsSettings tls) {
    public static final ServiceSettings NONE = new ServiceSettings("", "", false, TlsSettings.VERIFIED);

    public ServiceSettings {
        tls = requireNonNullElse(tls, TlsSettings.VERIFIED);
    }

    public boolean needsPassword() {
        return !user.isEmpty() && !noPassword;
    }
}
