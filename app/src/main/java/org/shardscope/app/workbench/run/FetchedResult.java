package org.shardscope.app.workbench.run;

import java.time.Duration;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.shardscope.app.workbench.rows.RowStore;
import org.shardscope.app.workbench.text.SqlStatement;

/** One result of a statement, which grows until it has an {@link Ending}. */
public final class FetchedResult {
    /** {@code cut} says why these are not all the rows. */
    public record Ending(Duration time, Optional<String> cut) {}

    private final SqlStatement statement;
    private final RowStore rows;
    private final ReadOnlyObjectWrapper<Optional<Ending>> ending = new ReadOnlyObjectWrapper<>(Optional.empty());

    FetchedResult(SqlStatement statement, RowStore rows) {
        this.statement = statement;
        this.rows = rows;
    }

    public SqlStatement statement() {
        return statement;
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
