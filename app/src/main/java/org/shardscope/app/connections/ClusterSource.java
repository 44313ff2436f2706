package org.shardscope.app.connections;

import java.util.function.Consumer;
import org.shardscope.client.ClusterException;

/** A way to reach a cluster, such as starting the local one. */
public interface ClusterSource {
    /** Blocks until the cluster answers or the thread is interrupted. A failed attempt leaves nothing running. */
    ClusterConnection open(Consumer<String> progress) throws ClusterException;

    /** Releases what {@link #open} took. Blocks; closing twice is harmless. */
    void close();
}
