package org.shardscope.app.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.sqltext.ErrorTexts;
import org.shardscope.app.ui.Words;
import org.shardscope.client.support.Folders;

/**
 * A connection's audit log: a line of JSON before each action, and another with its outcome. Lines are only ever added.
 * Several threads and processes may use one file. Calls block.
 */
public final class AuditLog {
    private static final System.Logger LOG = System.getLogger(AuditLog.class.getName());
    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A file lock keeps out other processes, but throws on a second thread of this one. */
    private static final Object IN_THIS_PROCESS = new Object();

    private final Path folder;
    private final String cluster;

    /**
     * What the log holds.
     *
     * @param entries the newest first
     * @param damagedLines how many lines could not be read, as after a power cut
     */
    public record Contents(List<AuditEntry> entries, int damagedLines) {}

    AuditLog(Path folder, String cluster) {
        this.folder = folder;
        this.cluster = cluster;
    }

    public static AuditLog of(ClusterConnection connection) {
        return new AuditLog(
                connection.dataFolder(),
                connection.name() + " (" + connection.client().gateway().address() + ")");
    }

    public Path file() {
        return folder.resolve("audit.jsonl");
    }

    /** Runs the action, with no question, once its entry is on disk. What cannot be logged is not run. */
    public Outcome run(Action action, Consumer<String> progress) {
        Pending entry;
        try {
            entry = begin(action.title(), action.wholeText());
        } catch (IOException e) {
            return new Outcome(
                    Outcome.Kind.REFUSED, "Nothing was done, as the audit log cannot be written: " + Words.reason(e));
        }
        try {
            return entry.end(new Outcome(Outcome.Kind.DONE, action.work().run(progress)));
        } catch (Stopped e) {
            String summary = String.valueOf(e.getMessage());
            String remark = entry.end(new Outcome(e.kind(), summary)).message().substring(summary.length());
            return new Outcome(e.kind(), e.wholeText() + remark);
        } catch (Exception e) {
            LOG.log(Level.DEBUG, action.title(), e);
            return entry.end(Outcome.of(e));
        }
    }

    /** An entry that is on disk, and lacks its outcome. */
    @FunctionalInterface
    public interface Pending {
        /** Gives the outcome back, with a remark if it could not be logged. */
        Outcome end(Outcome outcome);
    }

    /** For work that words its own outcome. Begin the work only after this has returned. */
    public Pending begin(String title, String consequence) throws IOException {
        String id = UUID.randomUUID().toString();
        append(line(id).put("user", System.getProperty("user.name"))
                .put("cluster", cluster)
                .put("action", title)
                .put("consequence", consequence));
        return outcome -> {
            try {
                append(line(id).put("outcome", outcome.kind().name())
                        .put("message", ErrorTexts.withoutValues(outcome.message())));
                return outcome;
            } catch (IOException e) {
                return new Outcome(outcome.kind(), outcome.message() + " The audit log lacks this: " + Words.reason(e));
            }
        };
    }

    private static ObjectNode line(String id) {
        return JSON.createObjectNode().put("id", id).put("time", Instant.now().toString());
    }

    private void append(ObjectNode line) throws IOException {
        Folders.createPrivate(folder);
        synchronized (IN_THIS_PROCESS) {
            try (FileChannel channel = FileChannel.open(file(), CREATE, READ, WRITE);
                    FileLock _ = channel.lock()) {
                String before = "{\"version\":" + VERSION + "}\n";
                if (channel.size() > 0) {
                    requireVersion(reader(channel));
                    ByteBuffer last = ByteBuffer.allocate(1);
                    channel.read(last, channel.size() - 1);
                    before = last.get(0) == '\n' ? "" : "\n";
                }
                Channels.newOutputStream(channel.position(channel.size()))
                        .write((before + line + "\n").getBytes(UTF_8));
                channel.force(true);
            }
        }
    }

    private static BufferedReader reader(FileChannel channel) {
        return new BufferedReader(new InputStreamReader(Channels.newInputStream(channel), UTF_8));
    }

    private void requireVersion(BufferedReader lines) throws IOException {
        int version = parse(String.valueOf(lines.readLine())).path("version").asInt();
        if (version != VERSION) {
            throw new IOException(
                    file() + (version > VERSION ? " was written by a newer Shardscope." : " is not an audit log."));
        }
    }

    public Contents read() throws IOException {
        if (Files.notExists(file()) || Files.size(file()) == 0) {
            return new Contents(List.of(), 0);
        }
        List<JsonNode> lines;
        synchronized (IN_THIS_PROCESS) {
            try (FileChannel channel = FileChannel.open(file(), READ);
                    FileLock _ = channel.lock(0, Long.MAX_VALUE, true)) {
                BufferedReader reader = reader(channel);
                requireVersion(reader);
                lines = reader.lines().map(AuditLog::parse).toList();
            }
        }
        return contents(lines);
    }

    private static Contents contents(List<JsonNode> lines) {
        Map<String, Outcome> outcomes = new HashMap<>();
        List<AuditEntry> entries = new ArrayList<>();
        int damaged = 0;
        for (JsonNode line : lines.reversed()) {
            String id = line.path("id").asText();
            try {
                if (line.has("outcome")) {
                    Outcome.Kind kind =
                            Outcome.Kind.valueOf(line.path("outcome").asText());
                    outcomes.put(id, new Outcome(kind, line.path("message").asText()));
                } else {
                    entries.add(new AuditEntry(
                            Instant.parse(line.path("time").asText()),
                            line.path("user").asText(),
                            line.path("cluster").asText(),
                            line.path("action").asText(),
                            line.path("consequence").asText(),
                            Optional.ofNullable(outcomes.get(id))));
                }
            } catch (IllegalArgumentException | DateTimeParseException _) {
                damaged++;
            }
        }
        return new Contents(entries, damaged);
    }

    private static JsonNode parse(String line) {
        try {
            return JSON.readTree(line.getBytes(UTF_8));
        } catch (IOException _) {
            return JSON.missingNode();
        }
    }
}
