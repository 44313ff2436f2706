package org.shardscope.app.health.check;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The servers that should be alike: those of a shard, or a plain server with its replicas.
 *
 * @param keyspace empty for a plain server
 * @param servers those that answered
 */
public record ServerSet(String name, String keyspace, List<Member> servers) {
    /** {@code values} has its global variables and status, in lower case and with the words source and replica. */
    public record Member(String name, boolean primary, Map<String, String> values) {
        public String value(String variable) {
            return values.getOrDefault(variable, "");
        }

        public boolean isOn(String variable) {
            return !Set.of("", "OFF", "0").contains(value(variable));
        }

        public long number(String variable) {
            return Objects.requireNonNullElse(com.google.common.primitives.Longs.tryParse(value(variable)), 0L);
        }
    }

    public Optional<Member> primary() {
        return servers.stream().filter(Member::primary).findFirst();
    }

    public List<Member> replicas() {
        return servers.stream().filter(server -> !server.primary()).toList();
    }
}
