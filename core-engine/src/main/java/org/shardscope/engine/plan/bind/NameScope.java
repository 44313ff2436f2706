package org.shardscope.engine.plan.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.SelectItem.Item;

/** The names that one clause of one SELECT can see. */
record NameScope(@Nullable NameScope outer, Visible from, List<Item> items, List<Expression> groupBy, Lookup lookup) {
    /** Where the servers look for a bare name, which depends on the clause. */
    enum Lookup {
        TABLES,
        TABLES_THEN_ITEMS,
        /** HAVING, outside any aggregate. */
        GROUP_BY_THEN_ITEMS
    }

    /** A column under the name by which the query knows it. */
    record Field(String name, Column column, boolean hidden) {}

    /** One entry of FROM. {@code complete} is false if it may have more columns than {@code fields}. */
    record Range(@Nullable String schema, String name, String alias, List<Field> fields, boolean complete) {
        boolean isNamed(@Nullable String wantedSchema, String wantedName) {
            return name.equals(wantedName) && (wantedSchema == null || schema == null || wantedSchema.equals(schema));
        }

        List<Field> starFields() {
            List<Field> star = new ArrayList<>(fields);
            if (!complete) {
                star.replaceAll(field -> new Field(field.name(), field.column(), true));
                star.add(new Field("*", Column.of(alias, BoundQuery.ALL_COLUMNS), false));
            }
            return star;
        }
    }

    /** Some entries of FROM, and their columns as a star lists them: those that USING has merged stand once. */
    record Visible(List<Range> ranges, List<Field> fields) {
        static final Visible NOTHING = new Visible(List.of(), List.of());

        static Visible of(Range range) {
            return new Visible(List.of(range), range.starFields());
        }

        Visible and(Visible other) {
            return new Visible(
                    Stream.concat(ranges.stream(), other.ranges.stream()).toList(),
                    Stream.concat(fields.stream(), other.fields.stream()).toList());
        }

        /** The columns that are known to have this name. */
        List<Column> known(Column name) {
            List<Column> found = new ArrayList<>(1);
            if (name.table() == null) {
                collect(fields, name, found);
            } else {
                candidates(name).forEach(range -> collect(range.fields(), name, found));
            }
            return found;
        }

        /** The columns that might have this name, in tables whose schema is unknown. */
        List<Column> possible(Column name) {
            return candidates(name).stream()
                    .filter(range -> !range.complete())
                    .map(range -> Column.of(range.alias(), name.name().toLowerCase(Locale.ROOT)))
                    .toList();
        }

        private List<Range> candidates(Column name) {
            String table = name.table();
            return table == null
                    ? ranges
                    : ranges.stream()
                            .filter(range -> range.isNamed(name.schema(), table))
                            .toList();
        }

        private static void collect(List<Field> fields, Column name, List<Column> found) {
            for (Field field : fields) {
                if (field.name().equalsIgnoreCase(name.name())) {
                    found.add(field.column());
                }
            }
        }
    }

    static NameScope of(@Nullable NameScope outer, Visible from) {
        return new NameScope(outer, from, List.of(), List.of(), Lookup.TABLES);
    }

    NameScope looking(Lookup changed) {
        return new NameScope(outer, from, items, groupBy, changed);
    }

    /** The index of the first select item with this bare name, or -1. */
    int itemNamed(Column name) {
        for (int i = 0; name.table() == null && i < items.size(); i++) {
            if (items.get(i).columnName().equalsIgnoreCase(name.name())) {
                return i;
            }
        }
        return -1;
    }

    boolean defines(String alias) {
        return from.ranges().stream().anyMatch(range -> range.alias().equals(alias));
    }
}
