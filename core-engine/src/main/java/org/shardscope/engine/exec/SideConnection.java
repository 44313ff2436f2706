package org.shardscope.engine.exec;

import org.shardscope.engine.wire.Reply;

/** A connection to one server that takes no part in the client's transaction. */
public interface SideConnection extends AutoCloseable {
    Reply execute(String sql);

    @Override
    void close();
}
