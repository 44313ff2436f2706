package org.shardscope.engine.gateway.session.input;

import java.io.IOException;
import java.io.InputStream;

/** The files of a client that allows LOAD DATA LOCAL. */
public interface ClientFiles {
    /** Asks the client for a file. Closing the stream passes over the rest, which the client sends in any case. */
    InputStream open(String name) throws IOException;
}
