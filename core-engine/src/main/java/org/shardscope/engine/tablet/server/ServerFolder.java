package org.shardscope.engine.tablet.server;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.shardscope.client.support.AtomicFile;
import org.shardscope.client.support.Folders;

/** Where one server keeps its data, temporary files and log. */
public record ServerFolder(Path path) {
    public ServerFolder {
        path = path.toAbsolutePath();
    }

    public Path data() {
        return path.resolve("data");
    }

    /** A data directory in the making, which no server has opened. */
    Path draft() {
        return path.resolve("data.new");
    }

    Path log() {
        return path.resolve("server.log");
    }

    Path firstStatements() {
        return path.resolve("first-start.sql");
    }

    Path old() {
        return path.resolve("data.old");
    }

    public boolean hasData() {
        return Files.isDirectory(data()) || Files.isDirectory(old());
    }

    /** Makes room for a new draft, and returns where it goes. */
    public Path newDraft() throws IOException {
        create();
        Folders.delete(draft());
        return draft();
    }

    void create() throws IOException {
        Folders.createPrivate(path);
        Files.createDirectories(path.resolve("tmp"));
        if (Files.isDirectory(old()) && !Files.isDirectory(data())) {
            // A crash came in the middle of adoptDraft.
            Files.deleteIfExists(firstStatements());
            Files.move(old(), data(), ATOMIC_MOVE);
        }
    }

    /** Makes the draft the data directory, to be set up by these statements when a server first opens it. */
    public void adoptDraft(List<String> statements) throws IOException {
        // Without this file, a copy of a MySQL server chooses its own server_uuid.
        Files.deleteIfExists(draft().resolve("auto.cnf"));
        Path old = old();
        Folders.delete(old);
        if (hasData()) {
            Files.move(data(), old, ATOMIC_MOVE);
        }
        AtomicFile.writePrivate(
                firstStatements(), statements.stream().map(sql -> sql + ";\n").collect(joining()));
        Files.move(draft(), data(), ATOMIC_MOVE);
        Folders.delete(old);
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
