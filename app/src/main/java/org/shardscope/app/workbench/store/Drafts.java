package org.shardscope.app.workbench.store;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.support.AtomicFile;
import org.shardscope.client.support.Folders;

/** The open tabs on disk, a file for each, so that a crash or a second window loses none. Thread-safe. */
public final class Drafts {
    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** {@code problems} are sentences about files that were left alone. */
    public record Restored(List<Draft> drafts, List<String> problems) {}

    private final Path folder;
    private final Map<String, Optional<Draft>> unwritten = new ConcurrentHashMap<>();

    public Drafts(Path folder) {
        this.folder = folder;
    }

    public synchronized Restored read() throws IOException {
        List<Draft> drafts = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Folders.createPrivate(folder), "*.json")) {
            for (Path file : files) {
                try {
                    drafts.add(current(parse(file)));
                } catch (IOException e) {
                    problems.add("The tab in " + file + " was left alone: " + Words.reason(e));
                }
            }
        }
        drafts.sort(Comparator.comparingLong(Draft::position));
        return new Restored(drafts, problems);
    }

    private static Draft parse(Path file) throws IOException {
        try {
            if (JSON.readTree(file.toFile()) instanceof ObjectNode json && json.has("version")) {
                if (json.remove("version").asInt() > VERSION) {
                    throw new IOException("a newer Shardscope wrote it");
                }
                json.put("id", file.getFileName().toString().replaceFirst("\\.json$", ""));
                return JSON.treeToValue(json, Draft.class);
            }
            throw new IOException("it is damaged");
        } catch (JacksonException e) {
            throw new IOException("it is damaged", e);
        }
    }

    /** A tab with no changes of its own shows what its file holds now. One whose file has gone keeps its text. */
    private static Draft current(Draft draft) {
        SqlFile file = draft.file();
        if (file == null) {
            return draft;
        }
        try {
            SqlFile.Opened opened = SqlFile.read(file.location());
            boolean unchanged = file.holds(draft.text())
                    || Secrets.hidePasswords(opened.text()).equals(draft.text());
            return unchanged ? draft.with(opened.text(), opened.file()) : draft;
        } catch (IOException _) {
            return draft.with(draft.text(), null);
        }
    }

    /** Does not block: {@link #flush} writes it. */
    public void put(Draft draft) {
        unwritten.put(draft.id(), Optional.of(draft));
    }

    public void remove(String id) {
        unwritten.put(id, Optional.empty());
    }

    /** What cannot be written is tried again by the next call. */
    public synchronized void flush() throws IOException {
        for (Map.Entry<String, Optional<Draft>> entry : Map.copyOf(unwritten).entrySet()) {
            Path file = Folders.createPrivate(folder).resolve(entry.getKey() + ".json");
            if (entry.getValue().isPresent()) {
                Draft draft = entry.getValue().get();
                ObjectNode json = JSON.createObjectNode().put("version", VERSION);
                json.setAll(
                        JSON.<ObjectNode>valueToTree(draft.with(Secrets.hidePasswords(draft.text()), draft.file())));
                json.remove("id");
                AtomicFile.write(file, out -> out.write(json.toString()));
            } else {
                Files.deleteIfExists(file);
            }
            unwritten.remove(entry.getKey(), entry.getValue());
        }
    }
}
