package org.shardscope.engine.plan.bind;

import org.jspecify.annotations.Nullable;

/** Where in the statement a query stands: the queries around it, the CTEs in sight, and the default keyspace. */
record Environment(
        @Nullable NameScope outer,
        @Nullable Ctes ctes,
        @Nullable String keyspace) {
    Environment inside(@Nullable NameScope scope) {
        return new Environment(scope, ctes, keyspace);
    }

    Environment seeing(@Nullable Ctes visible) {
        return new Environment(outer, visible, keyspace);
    }
}
