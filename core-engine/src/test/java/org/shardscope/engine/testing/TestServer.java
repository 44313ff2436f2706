package org.shardscope.engine.testing;

import java.nio.file.Path;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.tablet.ServerBinary;

/** The database server that tests run on: the program that SHARDSCOPE_MYSQLD names, or else the installed one. */
public final class TestServer {
    private TestServer() {}

    public static ServerBinary binary() {
        String chosen = System.getenv("SHARDSCOPE_MYSQLD");
        return chosen == null ? ServerBinary.find() : ServerBinary.at(Path.of(chosen));
    }

    public static ClusterOptions clusterIn(Path folder) {
        return ClusterOptions.in(folder).withMysqld(binary().path());
    }
}
