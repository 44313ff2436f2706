package org.shardscope.engine.exec.read;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;

/** The operators that handle one row at a time. */
final class RowSteps {
    private RowSteps() {}

    private abstract static class Step implements Cursor {
        final Cursor input;

        Step(Cursor input) {
            this.input = input;
        }

        @Override
        public void close() {
            input.close();
        }
    }

    static Cursor map(Cursor rows, UnaryOperator<Row> change) {
        return new Step(rows) {
            @Override
            public @Nullable Row next() {
                Row row = input.next();
                return row == null ? null : change.apply(row);
            }
        };
    }

    static Cursor filter(Cursor rows, Predicate<Row> keep) {
        return new Step(rows) {
            @Override
            public @Nullable Row next() {
                Row row = input.next();
                while (row != null && !keep.test(row)) {
                    row = input.next();
                }
                return row;
            }
        };
    }

    static Cursor limit(Cursor rows, long offset, long count) {
        return new Step(rows) {
            private long toSkip = offset;
            private long toGive = count;

            @Override
            public @Nullable Row next() {
                if (toGive == 0) {
                    return null;
                }
                while (toSkip > 0 && input.next() != null) {
                    toSkip--;
                }
                toGive--;
                return input.next();
            }
        };
    }

    static Cursor distinct(Cursor rows, UniqueRows unique) {
        return new Step(filter(rows, unique::offer)) {
            @Override
            public @Nullable Row next() {
                Row row = input.next();
                return row != null ? row : unique.nextDeferred();
            }

            @Override
            public void close() {
                try (unique) {
                    input.close();
                }
            }
        };
    }

    static Cursor described(Cursor rows, List<ColumnDefinition> columns) {
        return new Step(rows) {
            @Override
            public @Nullable Row next() {
                return input.next();
            }

            @Override
            public List<ColumnDefinition> columns() {
                return columns;
            }
        };
    }
}
