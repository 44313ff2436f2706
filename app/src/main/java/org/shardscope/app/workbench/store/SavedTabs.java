package org.shardscope.app.workbench.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.JsonStore;

/** The open tabs on disk, a file for each, so that a crash or a second window loses none. Thread-safe. */
public final class SavedTabs {
    private static final JsonStore<Stored> STORE =
            JsonStore.of("version", 2, Stored.class).orPreviousWhile(tab -> tab.table() == null);

    /** The id is the file's name. */
    private record Stored(
            long position,
            String title,
            String target,
            String text,
            @Nullable SqlFile file,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            BrowsedTable table) {
        Stored {
            Stream.of(title, target, text).forEach(Objects::requireNonNull);
        }
    }

    /** {@code problems} are sentences about files that were left alone. */
    public record Restored(List<SavedTab> drafts, List<String> problems) {}

    private final Path folder;
    private final Map<String, Optional<SavedTab>> unwritten = new ConcurrentHashMap<>();

    public SavedTabs(Path folder) {
        this.folder = folder;
    }

    public synchronized Restored read() throws IOException {
        List<SavedTab> drafts = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Folders.createPrivate(folder), "*.json")) {
            for (Path file : files) {
                try {
                    STORE.read(file)
                            .ifPresent(tab -> drafts.add(current(new SavedTab(
                                    MoreFiles.getNameWithoutExtension(file),
                                    tab.position(),
                                    tab.title(),
                                    tab.target(),
                                    tab.text(),
                                    tab.file(),
                                    tab.table()))));
                } catch (IOException e) {
                    problems.add("A tab was left alone: " + Words.reason(e));
                }
            }
        }
        drafts.sort(Comparator.comparingLong(SavedTab::position));
        return new Restored(drafts, problems);
    }

    /** A tab with no changes of its own shows what its file holds now. One whose file has gone keeps its text. */
    private static SavedTab current(SavedTab draft) {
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
    public void put(SavedTab draft) {
        unwritten.put(draft.id(), Optional.of(draft));
    }

    public void remove(String id) {
        unwritten.put(id, Optional.empty());
    }

    /** What cannot be written is tried again by the next call. */
    public synchronized void flush() throws IOException {
        for (Map.Entry<String, Optional<SavedTab>> entry : Map.copyOf(unwritten).entrySet()) {
            Path file = Folders.createPrivate(folder).resolve(entry.getKey() + ".json");
            if (entry.getValue().isPresent()) {
                SavedTab draft = entry.getValue().get();
                BrowsedTable table = draft.table();
                STORE.write(
                        file,
                        new Stored(
                                draft.position(),
                                draft.title(),
                                draft.target(),
                                Secrets.hidePasswords(draft.text()),
                                draft.file(),
                                table == null ? null : table.filtered(Secrets.hideAllThatMayBeSecret(table.filter()))));
            } else {
                Files.deleteIfExists(file);
            }
            unwritten.remove(entry.getKey(), entry.getValue());
        }
    }
}
