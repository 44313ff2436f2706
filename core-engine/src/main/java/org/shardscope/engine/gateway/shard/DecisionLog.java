package org.shardscope.engine.gateway.shard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.AtomicFile;

/**
 * The durable record of which cross-shard transactions commit. One that is not recorded rolls back.
 * docs/engine/gateway.md gives the format.
 */
final class DecisionLog implements AutoCloseable {
    static final String FILE_NAME = "decisions.log";

    private static final String HEADER = "shardscope-decisions 1";
    private static final int MAX_OBSOLETE_RECORDS = 10_000;

    private final Path file;
    private final Set<String> committed = ConcurrentHashMap.newKeySet();
    /** Decisions that wait for the disk. Whoever gets there first writes them all with one sync. */
    private final List<String> queued = new ArrayList<>();
    /** Null after a failed write, which leaves the file's end unknown. */
    private @Nullable FileOutputStream out;

    private int records;
    private boolean closed;

    DecisionLog(Path folder) throws IOException {
        Files.createDirectories(folder);
        file = folder.resolve(FILE_NAME);
        if (Files.exists(file)) {
            read();
        }
        out = rewrite();
    }

    /** Returns once the decision is on the disk. */
    void commit(String xid) throws IOException {
        synchronized (queued) {
            queued.add(xid);
        }
        synchronized (this) {
            List<String> batch;
            synchronized (queued) {
                batch = List.copyOf(queued);
                queued.clear();
            }
            if (!batch.isEmpty()) {
                append(batch);
            }
            if (!committed.contains(xid)) {
                throw new IOException("cannot write to " + file);
            }
        }
    }

    boolean isCommitted(String xid) {
        return committed.contains(xid);
    }

    Set<String> committed() {
        return Set.copyOf(committed);
    }

    /** Drops decisions that no server will ask about again. */
    synchronized void forget(Set<String> xids) throws IOException {
        committed.removeAll(xids);
        if (!closed && (out == null || records - committed.size() > MAX_OBSOLETE_RECORDS)) {
            closeFile();
            out = rewrite();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        closeFile();
    }

    private void append(List<String> xids) throws IOException {
        if (closed) {
            throw new IOException("the gateway is stopping");
        }
        if (out == null) {
            out = rewrite();
        }
        try {
            out.write(lines(xids).getBytes(ISO_8859_1));
            out.getFD().sync();
        } catch (IOException e) {
            closeFile();
            throw e;
        }
        records += xids.size();
        committed.addAll(xids);
    }

    private void read() throws IOException {
        List<String> lines = Files.readAllLines(file, ISO_8859_1);
        if (lines.isEmpty() || !lines.getFirst().equals(HEADER)) {
            throw new IOException(
                    "%s does not start with '%s', so this version cannot read it".formatted(file, HEADER));
        }
        int firstDamaged = 0;
        for (int i = 1; i < lines.size(); i++) {
            String[] fields = lines.get(i).split(" ", -1);
            if (fields.length != 3 || !lines.get(i).equals(line(fields[1]))) {
                // At the end of the file this is a write that a crash cut short, which nobody was told had committed.
                firstDamaged = firstDamaged == 0 ? i + 1 : firstDamaged;
            } else if (firstDamaged != 0) {
                throw new IOException("%s is damaged at line %d".formatted(file, firstDamaged));
            } else {
                committed.add(fields[1]);
            }
        }
    }

    /** Replaces the file with one that holds the live decisions, and opens it for more. */
    private FileOutputStream rewrite() throws IOException {
        AtomicFile.writePrivate(file, HEADER + "\n" + lines(committed));
        records = committed.size();
        return new FileOutputStream(file.toFile(), true);
    }

    private void closeFile() throws IOException {
        FileOutputStream open = out;
        out = null;
        if (open != null) {
            open.close();
        }
    }

    private static String lines(Collection<String> xids) {
        StringBuilder text = new StringBuilder();
        xids.forEach(xid -> text.append(line(xid)).append('\n'));
        return text.toString();
    }

    static String line(String xid) {
        CRC32 checksum = new CRC32();
        checksum.update(xid.getBytes(ISO_8859_1));
        return "commit %s %08x".formatted(xid, checksum.getValue());
    }
}
