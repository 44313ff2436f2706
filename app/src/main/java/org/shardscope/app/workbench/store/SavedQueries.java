package org.shardscope.app.workbench.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.JsonStore;

/** The queries that the user has named, for one connection. Calls block, and each gives them all, by name. */
public final class SavedQueries {
    private static final JsonStore<Stored> STORE = JsonStore.of("version", 1, Stored.class);

    public record Named(String name, String target, String text) {
        public Named {
            Stream.of(name, target, text).forEach(Objects::requireNonNull);
        }
    }

    private record Stored(List<Named> queries) {
        Stored {
            queries = List.copyOf(queries);
        }
    }

    private final Path folder;

    public SavedQueries(Path folder) {
        this.folder = folder;
    }

    public List<Named> read() throws IOException {
        return STORE.read(file()).map(Stored::queries).orElse(List.of());
    }

    /** It takes the place of one with the same name, and loses its passwords. */
    public List<Named> put(Named query) throws IOException {
        return replace(
                query.name(), List.of(new Named(query.name(), query.target(), Secrets.hidePasswords(query.text()))));
    }

    public List<Named> remove(String name) throws IOException {
        return replace(name, List.of());
    }

    private List<Named> replace(String name, List<Named> by) throws IOException {
        STORE.update(
                file(),
                stored -> new Stored(Stream.concat(
                                stored.stream()
                                        .flatMap(all -> all.queries().stream())
                                        .filter(query -> !query.name().equals(name)),
                                by.stream())
                        .sorted(Comparator.comparing(Named::name, String.CASE_INSENSITIVE_ORDER))
                        .toList()));
        return read();
    }

    private Path file() throws IOException {
        return Folders.createPrivate(folder).resolve("queries.json");
    }
}
