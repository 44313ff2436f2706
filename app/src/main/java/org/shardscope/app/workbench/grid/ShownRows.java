package org.shardscope.app.workbench.grid;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.RowSource;
import org.shardscope.client.sql.ResultColumn;

/** The text of the rows in and near the grid's view, fetched from disk as it scrolls. */
final class ShownRows {
    private static final int SHOWN_CHARS = 300;
    private static final int MARGIN = 100;
    private static final int KEPT_NEARBY = 800;

    private record Page(int first, List<List<Optional<String>>> rows) {}

    private final RowSource store;
    private final Tasks tasks;
    private final Runnable onFetched;
    private final NavigableMap<Integer, Page> pages = new TreeMap<>();
    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");
    private int firstVisible;
    private int lastVisible;
    private boolean fetching;

    ShownRows(RowSource store, Tasks tasks, Runnable onFetched) {
        this.store = store;
        this.tasks = tasks;
        this.onFetched = onFetched;
    }

    /** Empty until it has been fetched. An empty cell is NULL. */
    Optional<List<Optional<String>>> row(int index) {
        return Optional.ofNullable(pages.floorEntry(index))
                .map(Map.Entry::getValue)
                .filter(page -> index < page.first() + page.rows().size())
                .map(page -> page.rows().get(index - page.first()));
    }

    ReadOnlyStringProperty problemProperty() {
        return problem.getReadOnlyProperty();
    }

    void show(int first, int last) {
        firstVisible = first;
        lastVisible = last;
        pages.keySet().removeIf(start -> start < first - KEPT_NEARBY || start > last + KEPT_NEARBY);
        fetch();
    }

    private void fetch() {
        OptionalInt missing = IntStream.concat(
                        IntStream.rangeClosed(firstVisible, lastVisible + MARGIN),
                        IntStream.range(firstVisible - MARGIN, firstVisible))
                .filter(index ->
                        index >= 0 && index < store.size() && row(index).isEmpty())
                .findFirst();
        if (fetching || missing.isEmpty()) {
            return;
        }
        fetching = true;
        tasks.run(
                () -> read(missing.getAsInt()),
                page -> {
                    fetching = false;
                    pages.put(page.first(), page);
                    onFetched.run();
                    fetch();
                },
                failure -> problem.set("The rows cannot be read back: " + Words.reason(failure)));
    }

    private Page read(int row) throws IOException {
        RowSource.Page page = store.page(row);
        return new Page(
                page.first(),
                page.rows().stream()
                        .map(values -> IntStream.range(0, values.length)
                                .mapToObj(i -> Optional.ofNullable(values[i])
                                        .map(value -> oneLine(store.columns().get(i), value)))
                                .toList())
                        .toList());
    }

    /** The start of a value, with line breaks and tabs made visible. */
    static String oneLine(ResultColumn column, byte[] value) {
        String text = column.text(value.length > 5 * SHOWN_CHARS ? Arrays.copyOf(value, 5 * SHOWN_CHARS) : value);
        String shown = text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "…" : text;
        return shown.replace('\n', '↵').replace('\r', '␍').replace('\t', '⇥').replace('\0', '␀');
    }
}
