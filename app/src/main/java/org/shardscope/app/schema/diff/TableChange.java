package org.shardscope.app.schema.diff;

import static java.util.stream.Collectors.toSet;

import com.github.difflib.DiffUtils;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableKey;

/** What turns one table into another of its name. Foreign keys are left to {@link SchemaDiff}, as they join two tables. */
final class TableChange {
    /** The parts of one kind that have no match on the other side. */
    record Unmatched(List<TablePart> dropped, List<TablePart> added) {
        /** A part with no name matches any that means the same. A {@code disturbed} one matches none. */
        static Unmatched of(List<TablePart> current, List<TablePart> wanted, Predicate<TablePart> disturbed) {
            List<TablePart> dropped = new ArrayList<>(current);
            List<TablePart> added = new ArrayList<>();
            // Named ones choose first, and are made first, so that no name which the server picks is in their way.
            for (TablePart part : wanted.stream()
                    .sorted(Comparator.comparing(each -> each.name().isEmpty()))
                    .toList()) {
                dropped.stream()
                        .filter(old -> old.meaning().equals(part.meaning()) && !disturbed.test(old))
                        .filter(old ->
                                part.name().isEmpty() ? wanted.stream().noneMatch(old::hasNameOf) : part.hasNameOf(old))
                        .findFirst()
                        .ifPresentOrElse(dropped::remove, () -> added.add(part));
            }
            added.removeIf(part -> part.sql().isEmpty());
            return new Unmatched(dropped, added);
        }
    }

    final List<String> warnings = new ArrayList<>();

    private final TableMeaning current;
    private final TableMeaning wanted;
    private final Map<String, TablePart> currentColumns;
    private final Set<String> remade = new HashSet<>();
    /** The columns on which no foreign key can stay meanwhile. */
    private final Set<String> shaken = new HashSet<>();

    private final List<String> clauses = new ArrayList<>();

    TableChange(TableMeaning current, TableMeaning wanted, boolean mariaDb) {
        this.current = current;
        this.wanted = wanted;
        currentColumns = Maps.uniqueIndex(current.columns, TablePart::lowerName);
        findRemade();
        Predicate<TablePart> onRemade = part -> part.columns().stream().anyMatch(remade::contains);
        Unmatched checks = Unmatched.of(current.checks, wanted.checks, onRemade);
        List<TablePart> coming = new ArrayList<>(
                Unmatched.of(current.keys, wanted.keys, onRemade).added());
        coming.addAll(Unmatched.of(current.foreignKeys, wanted.foreignKeys, _ -> false)
                .added());
        Unmatched keys = Unmatched.of(current.keys, wanted.keys, onRemade.or(key -> mayGiveWay(key, coming)));
        checks.dropped()
                .forEach(check -> clauses.add(
                        (mariaDb ? "DROP CONSTRAINT " : "DROP CHECK ") + SqlSession.quoteName(check.name())));
        for (TablePart key : keys.dropped()) {
            clauses.add(
                    ((TableKey) key.element()).primary()
                            ? "DROP PRIMARY KEY"
                            : "DROP KEY " + SqlSession.quoteName(key.name()));
            shaken.add(key.columns().getFirst());
        }
        changeColumns();
        Stream.concat(keys.added().stream(), checks.added().stream()).forEach(part -> clauses.add("ADD " + part.sql()));
        changeOptions();
        if (!current.history.equals(wanted.history)) {
            warnings.add(current.name
                    + " differs in its periods or its system versioning, which this DDL leaves as they are.");
        }
    }

    /** An index that a server made for a foreign key goes unasked once another can serve, and looks like any other. */
    private boolean mayGiveWay(TablePart key, List<TablePart> coming) {
        return ((TableKey) key.element()).kind() == TableKey.Kind.INDEX
                && current.foreignKeys.stream()
                        .anyMatch(foreign -> foreign.columns().equals(key.columns()))
                && coming.stream()
                        .anyMatch(part -> part.startsWith(key.columns())
                                && !(part.element() instanceof ForeignKey && part.hasNameOf(key)));
    }

    /** No server changes whether a column is virtual. Such a one is dropped and added, as are those computed from it. */
    private void findRemade() {
        for (int before = -1; before < remade.size(); ) {
            before = remade.size();
            for (TablePart column : wanted.columns) {
                String name = column.lowerName();
                TablePart old = currentColumns.get(name);
                if (old != null
                        && (current.virtualColumns.contains(name) != wanted.virtualColumns.contains(name)
                                || old.columns().stream().anyMatch(remade::contains))) {
                    remade.add(name);
                }
            }
        }
    }

    private void changeColumns() {
        List<String> order = wanted.columns.stream().map(TablePart::lowerName).toList();
        List<String> staying = new ArrayList<>();
        for (TablePart old : current.columns) {
            if (order.contains(old.lowerName()) && !remade.contains(old.lowerName())) {
                staying.add(old.lowerName());
            } else {
                clauses.add("DROP COLUMN " + SqlSession.quoteName(old.name()));
                shaken.add(old.lowerName());
                if (((ColumnSpec) old.element()).generatedSql() == null) {
                    warnings.add("%s.%s goes, with its values. If it has a new name, write RENAME COLUMN instead."
                            .formatted(current.name, old.name()));
                }
            }
        }
        Set<String> placed = DiffUtils.diff(staying, order).getDeltas().stream()
                .flatMap(delta -> delta.getTarget().getLines().stream())
                .collect(toSet());
        for (int i = 0; i < order.size(); i++) {
            TablePart column = wanted.columns.get(i);
            String name = order.get(i);
            String place = !placed.contains(name)
                    ? ""
                    : i == 0
                            ? " FIRST"
                            : " AFTER "
                                    + SqlSession.quoteName(
                                            wanted.columns.get(i - 1).name());
            TablePart old = staying.contains(name) ? currentColumns.get(name) : null;
            if (old == null) {
                clauses.add("ADD COLUMN " + column.sql() + place);
            } else if (!old.meaning().equals(column.meaning()) || !place.isEmpty()) {
                clauses.add((old.name().equals(column.name())
                                ? "MODIFY COLUMN "
                                : "CHANGE COLUMN " + SqlSession.quoteName(old.name()) + " ")
                        + column.sql()
                        + place);
                noteRedefinition(old, column);
            }
        }
    }

    private void noteRedefinition(TablePart old, TablePart column) {
        ColumnSpec before = (ColumnSpec) old.element();
        ColumnSpec after = (ColumnSpec) column.element();
        boolean retyped = !Objects.equals(current.types.get(old.lowerName()), wanted.types.get(old.lowerName()));
        if (retyped
                || before.nullable() != after.nullable()
                || before.autoIncrement() != after.autoIncrement()
                || !old.name().equals(column.name())) {
            shaken.add(old.lowerName());
        }
        if (before.generatedSql() == null && after.generatedSql() != null) {
            warnings.add("%s.%s becomes computed, which replaces its values.".formatted(current.name, old.name()));
        } else if (retyped && after.generatedSql() == null) {
            warnings.add("%s.%s gets another type or collation. A server may round values to fit it."
                    .formatted(current.name, old.name()));
        }
    }

    private void changeOptions() {
        wanted.collation
                .filter(collation -> !current.collation.equals(Optional.of(collation)))
                .ifPresent(collation -> clauses.add("DEFAULT CHARSET=%s COLLATE=%s"
                        .formatted(Splitter.on('_').split(collation).iterator().next(), collation)));
        for (String option : Sets.union(wanted.options.keySet(), current.options.keySet())) {
            if (!Objects.equals(current.optionValues.get(option), wanted.optionValues.get(option))) {
                clauses.add(wanted.options.getOrDefault(
                        option, option.toUpperCase(Locale.ROOT) + "=" + TableMeaning.unset(option)));
            }
        }
    }

    boolean shakes(List<String> columns) {
        return TableMeaning.lower(columns).stream().anyMatch(shaken::contains);
    }

    /** Partitions that differ go first if the rest of the change may be one that they forbid. */
    List<String> statements() {
        boolean repartitions = !current.partitionsMeaning.equals(wanted.partitionsMeaning);
        List<String> statements = new ArrayList<>();
        if (repartitions && !current.partitions.isEmpty() && (wanted.partitions.isEmpty() || !shaken.isEmpty())) {
            statements.add(alter(current.name, List.of("REMOVE PARTITIONING")));
        }
        if (!clauses.isEmpty()) {
            statements.add(alter(current.name, clauses));
        }
        if (repartitions && !wanted.partitions.isEmpty()) {
            statements.add(alter(current.name, List.of(wanted.partitions)));
        }
        return statements;
    }

    static String alter(String table, List<String> clauses) {
        return "ALTER TABLE " + SqlSession.quoteName(table) + (clauses.size() == 1 ? " " : "\n  ")
                + String.join(",\n  ", clauses);
    }
}
