package org.shardscope.client.throttler;

import java.util.Optional;

/** A metric as a check or an app's list names it: {@code loadavg}, or with a scope, {@code shard/loadavg}. */
public record ScopedName(Optional<Scope> scope, String metric) {
    public static ScopedName parse(String text) {
        int slash = text.indexOf('/');
        Optional<Scope> scope = slash < 0 ? Optional.empty() : Scope.named(text.substring(0, slash));
        return new ScopedName(scope, scope.isPresent() ? text.substring(slash + 1) : text);
    }
}
