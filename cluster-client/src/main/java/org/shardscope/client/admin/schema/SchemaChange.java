package org.shardscope.client.admin.schema;

import java.util.List;

/** Statements to run on every shard of a keyspace. */
public record SchemaChange(String keyspace, List<String> statements, Strategy strategy) {
    public enum Strategy {
        ONLINE("vitess"),
        /** Copies the table, and then keeps the copy current until asked to complete. */
        ONLINE_POSTPONED("vitess --postpone-completion"),
        /** Does nothing until asked to launch. */
        ONLINE_UNLAUNCHED("vitess --postpone-launch"),
        DIRECT("direct");

        private final String flags;

        Strategy(String flags) {
            this.flags = flags;
        }

        /** As {@code ddl_strategy} spells it. */
        public String flags() {
            return flags;
        }
    }

    public SchemaChange {
        statements = List.copyOf(statements);
    }
}
