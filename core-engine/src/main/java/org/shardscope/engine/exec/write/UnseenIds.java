package org.shardscope.engine.exec.write;

/** Open while a write runs that may store ids of which no sequence hears, as an UPDATE of the id does. */
public interface UnseenIds extends AutoCloseable {
    UnseenIds NONE = () -> {};

    @Override
    void close();
}
