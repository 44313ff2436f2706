package org.shardscope.client.net;

import com.google.common.base.Throwables;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterException;

/** A service could not be connected to. It may be the cause of another exception. */
public sealed class ConnectFailure extends ClusterException {
    private static final long serialVersionUID = 1;

    private final ConnectStage stage;

    /** A key file is encrypted, and the passphrase given does not open it. */
    public static final class LockedKey extends ConnectFailure {
        private static final long serialVersionUID = 1;

        LockedKey(String message) {
            super(ConnectStage.FILES, message, null);
        }
    }

    public ConnectFailure(ConnectStage stage, String message, @Nullable Throwable cause) {
        super(message);
        this.stage = stage;
        initCause(cause);
    }

    /** The failure itself, or the first among its causes. */
    public static Optional<ConnectFailure> within(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(ConnectFailure.class::isInstance)
                .map(ConnectFailure.class::cast)
                .findFirst();
    }

    public ConnectStage stage() {
        return stage;
    }

    /** Whether a refused login lies behind the failure. Trying the same password again could get the account locked. */
    public static boolean isRefusedLogin(Throwable failure) {
        return within(failure)
                .filter(cause -> cause.stage() == ConnectStage.LOGIN)
                .isPresent();
    }
}
