package org.shardscope.client.throttler;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Whose value counts: one tablet's, or the worst in its shard. */
public enum Scope {
    SELF,
    SHARD;

    public static Optional<Scope> named(String label) {
        return Arrays.stream(values())
                .filter(scope -> scope.label().equals(label))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
