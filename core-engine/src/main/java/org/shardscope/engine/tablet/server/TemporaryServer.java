package org.shardscope.engine.tablet.server;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import org.shardscope.client.Endpoint;
import org.shardscope.client.support.Folders;
import org.shardscope.collations.ServerKind;

/** A private server for scratch work, which belongs to no cluster. Closing it deletes all that it held. */
public final class TemporaryServer implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(TemporaryServer.class.getName());

    private final Path folder;
    private final MysqlServer server;

    private TemporaryServer(Path folder, MysqlServer server) {
        this.folder = folder;
        this.server = server;
    }

    /** Starts the installed MySQL or MariaDB. */
    public static TemporaryServer start() throws IOException {
        Path folder = Files.createTempDirectory("shardscope-join");
        try {
            return new TemporaryServer(folder, MysqlServer.standalone(ServerBinary.find(), folder));
        } catch (RuntimeException e) {
            delete(folder);
            throw e;
        }
    }

    public Endpoint endpoint() {
        return new Endpoint(
                "127.0.0.1", server.port(), server.root().user(), server.root().password());
    }

    public boolean isMariaDb() {
        return server.binary().kind() == ServerKind.MARIADB;
    }

    /** Such as "MariaDB 10.11". */
    public String description() {
        return (isMariaDb() ? "MariaDB " : "MySQL ") + server.binary().series();
    }

    @Override
    public void close() {
        server.kill();
        server.close();
        delete(folder);
    }

    private static void delete(Path folder) {
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "A temporary server's folder was left behind", e);
        }
    }
}
