package org.shardscope.app.connections.profile;

import static java.util.Objects.requireNonNullElse;

/** Where vtgate, vtctld or a plain server listens, and the account on it. */
public record Service(String address, String user, boolean noPassword, TlsSettings tls) {
    public static final Service NONE = new Service("", "", false, TlsSettings.VERIFIED);

    public Service {
        tls = requireNonNullElse(tls, TlsSettings.VERIFIED);
    }

    public boolean needsPassword() {
        return !user.isEmpty() && !noPassword;
    }
}
