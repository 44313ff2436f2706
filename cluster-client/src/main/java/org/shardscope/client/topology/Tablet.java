package org.shardscope.client.topology;

import java.net.URI;
import java.util.Map;
import java.util.Optional;

/**
 * One database server and the agent in front of it.
 *
 * @param http the root of its HTTP endpoints; empty while it has published no address
 */
public record Tablet(String alias, TabletType type, Optional<URI> http, Map<String, String> tags) {
    public Tablet {
        tags = Map.copyOf(tags);
    }

    public Tablet(String alias, TabletType type, Optional<URI> http) {
        this(alias, type, http, Map.of());
    }

    public String cell() {
        return alias.substring(0, Math.max(0, alias.lastIndexOf('-')));
    }

    public Tablet as(TabletType other) {
        return new Tablet(alias, other, http, tags);
    }

    /** A columnar learner of the local cluster, which has no database server. */
    public boolean isLearner() {
        return type == TabletType.RDONLY && tags.containsKey("learner");
    }
}
