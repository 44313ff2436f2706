package org.shardscope.app.workbench.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.workbench.rows.RowStore;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.engine.sql.Dialect;

/** One result of a statement, which grows until it has an {@link Ending}. */
public final class FetchedResult {
    /** {@code cut} says why these are not all the rows. */
    public record Ending(Duration time, Optional<String> cut) {}

    private final SqlStatement statement;
    private final RowStore rows;
    private final String target;
    private final Dialect dialect;
    private final List<byte[] @Nullable []> hidden = new CopyOnWriteArrayList<>();
    private final ReadOnlyObjectWrapper<Optional<Ending>> ending = new ReadOnlyObjectWrapper<>(Optional.empty());

    FetchedResult(SqlStatement statement, RowStore rows, String target, Dialect dialect) {
        this.target = target;
        this.dialect = dialect;
        this.statement = statement;
        this.rows = rows;
    }

    public SqlStatement statement() {
        return statement;
    }

    /** Where the session was when it ran. */
    public String target() {
        return target;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Under {@link Paging}, the hidden cells of each row, and of the one beyond them if there is one. */
    public List<byte[] @Nullable []> hidden() {
        return hidden;
    }

    public RowStore rows() {
        return rows;
    }

    public ReadOnlyObjectProperty<Optional<Ending>> endingProperty() {
        return ending.getReadOnlyProperty();
    }

    void end(Ending how) {
        ending.set(Optional.of(how));
    }
}
