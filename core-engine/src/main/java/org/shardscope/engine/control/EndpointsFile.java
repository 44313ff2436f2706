package org.shardscope.engine.control;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.shardscope.client.support.AtomicFile;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Service;

/** endpoints.json. Scripts take its presence to mean that the cluster serves, so it goes even if this JVM is killed. */
final class EndpointsFile implements Service {
    private static final System.Logger LOG = System.getLogger(EndpointsFile.class.getName());
    /** The read returns when this JVM, which holds the other end of the pipe, is gone. */
    private static final String REMOVE_AFTER_US = "trap '' HUP INT TERM; read -r _; rm -f \"$1\"";

    private final Path path;
    private final Supplier<Endpoints> endpoints;
    private final Process remover;
    private boolean closed;

    EndpointsFile(Path path, Supplier<Endpoints> endpoints) {
        this.path = path;
        this.endpoints = endpoints;
        try {
            remover = new ProcessBuilder("/bin/sh", "-c", REMOVE_AFTER_US, "shardscope-watcher", path.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new EngineException("Cannot run /bin/sh: " + e.getMessage(), e);
        }
    }

    Path path() {
        return path;
    }

    synchronized void write() {
        try {
            if (!closed) {
                AtomicFile.writePrivate(path, endpoints.get().toJson());
            }
        } catch (IOException e) {
            throw new EngineException("Cannot write " + path + ": " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        remover.destroyForcibly().onExit().join();
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not remove " + path, e);
        }
    }
}
