package org.shardscope.engine.service;

import java.io.IOException;

/** Work on files whose failure a user must hear of. */
@FunctionalInterface
public interface FileWork {
    void run() throws IOException;

    /** {@code purpose} completes "Cannot ...". */
    static void perform(String purpose, FileWork work) {
        try {
            work.run();
        } catch (IOException e) {
            throw new EngineException("Cannot " + purpose + ": " + e, e);
        }
    }
}
