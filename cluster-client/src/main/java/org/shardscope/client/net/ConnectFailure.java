package org.shardscope.client.net;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.util.List;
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

    /** An SSH server took none of the keys that need no secret. */
    public static final class KeysRefused extends ConnectFailure {
        private static final long serialVersionUID = 1;

        private final transient List<Path> lockedKeys;
        private final boolean takesPassword;

        KeysRefused(String message, List<Path> lockedKeys, boolean takesPassword) {
            super(ConnectStage.LOGIN, message, null);
            this.lockedKeys = lockedKeys;
            this.takesPassword = takesPassword;
        }

        /** Those that were not tried, since they need a passphrase. */
        public List<Path> lockedKeys() {
            return lockedKeys;
        }

        public boolean takesPassword() {
            return takesPassword;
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

    /** Why a connection to the address failed, given what its library threw. */
    public static ConnectFailure explaining(Address address, Throwable failure) {
        return within(failure).orElseGet(() -> Diagnosis.of(address, failure));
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
