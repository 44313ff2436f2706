package org.shardscope.engine.control.topology;

/** Where a cluster's {@link Seed} comes from. It is asked once the cluster's folder is held, and may take long. */
public interface SeedSource {
    Seed seed();

    /** What a cluster that exists already must agree with. If it has no VSchemas, any will do. */
    default Seed expected() {
        return seed();
    }
}
