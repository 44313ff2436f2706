package org.shardscope.app.schema.diff;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Statement;

/** How a schema differs from the one that is wanted, and the statements that end that, in an order that foreign keys allow. */
public final class SchemaDiff {
    public enum Kind {
        DIFFERENT,
        MISSING,
        EXTRA
    }

    /** A table or a view. Its definitions are written alike where they mean the same, and are empty where it is lacking. */
    public record Entry(String name, Kind kind, String current, String wanted) {}

    private record View(String sql, String meaning, List<String> words) {}

    private final Map<String, TableMeaning> current = new TreeMap<>();
    private final Map<String, TableMeaning> wanted = new TreeMap<>();
    private final Map<String, TableChange> changes = new TreeMap<>();
    private final List<Entry> entries = new ArrayList<>();
    private final List<String> statements = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** The statements are for the server of {@code from}. */
    public SchemaDiff(SchemaState from, SchemaState to) {
        Dialect server = from.dialect();
        from.tables()
                .forEach((name, table) -> current.put(name, new TableMeaning(name, table, Optional.empty(), server)));
        to.tables().forEach((name, table) -> {
            Optional<TableMeaning> old = Optional.ofNullable(current.get(name));
            TableMeaning meaning = new TableMeaning(name, table, old.flatMap(known -> known.collation), server);
            wanted.put(name, meaning);
            old.ifPresent(known -> changes.put(name, new TableChange(known, meaning, server.isMariaDb())));
        });
        Map<String, View> oldViews = new TreeMap<>(Maps.transformValues(from.views(), sql -> view(sql, server)));
        Map<String, View> newViews = new TreeMap<>(Maps.transformValues(to.views(), sql -> view(sql, to.dialect())));
        for (String name : Sets.difference(oldViews.keySet(), newViews.keySet())) {
            statements.add("DROP VIEW " + SqlSession.quoteName(name));
        }
        changeTables();
        Map<String, View> coming = new TreeMap<>(
                Maps.filterEntries(newViews, view -> !isSame(oldViews.get(view.getKey()), view.getValue())));
        inOrder(
                        coming.keySet(),
                        (name, other) ->
                                requireNonNull(coming.get(name)).words().contains(other.toLowerCase(Locale.ROOT)))
                .forEach(name -> statements.add(requireNonNull(coming.get(name)).sql()));
        for (String name : new TreeSet<>(Sets.union(from.names(), to.names()))) {
            boolean same = changes.containsKey(name) ? isSame(name) : isSame(oldViews.get(name), newViews.get(name));
            if (!same) {
                String before = text(current.get(name), null, oldViews.get(name));
                String after = text(wanted.get(name), current.get(name), newViews.get(name));
                entries.add(new Entry(
                        name,
                        before.isEmpty() ? Kind.MISSING : after.isEmpty() ? Kind.EXTRA : Kind.DIFFERENT,
                        before,
                        after));
            }
        }
    }

    /** By their kind, and then by name. */
    public List<Entry> entries() {
        return entries.stream().sorted(Comparator.comparing(Entry::kind)).toList();
    }

    public List<String> statements() {
        return statements;
    }

    public String script() {
        return statements.stream().map(sql -> sql + ";\n").collect(joining("\n"));
    }

    /** What the statements destroy or leave undone, as sentences. */
    public List<String> warnings() {
        return warnings;
    }

    private void changeTables() {
        Map<String, List<TablePart>> foreignKeysToAdd = new TreeMap<>();
        current.forEach((name, table) -> {
            TableMeaning next = wanted.get(name);
            TableChange.Unmatched keys = TableChange.Unmatched.of(
                    table.foreignKeys, next == null ? List.of() : next.foreignKeys, key -> isShaken(name, key));
            // A table that goes takes its foreign keys along, but another that goes may need them gone first.
            List<TablePart> dropped = keys.dropped().stream()
                    .filter(key -> next != null || !wanted.containsKey(parentOf(key)))
                    .toList();
            alter(name, dropped, key -> "DROP FOREIGN KEY " + SqlSession.quoteName(key.name()));
            foreignKeysToAdd.put(name, new ArrayList<>(keys.added()));
        });
        for (String name : Sets.difference(current.keySet(), wanted.keySet())) {
            statements.add("DROP TABLE " + SqlSession.quoteName(name));
            warnings.add("The table " + name + " goes, with every row.");
        }
        changes.values().forEach(change -> {
            statements.addAll(change.statements());
            warnings.addAll(change.warnings);
        });
        Set<String> missing = new TreeSet<>(Sets.difference(wanted.keySet(), current.keySet()));
        for (String name : inOrder(
                missing,
                (child, parent) -> requireNonNull(wanted.get(child)).foreignKeys.stream()
                        .anyMatch(key -> parentOf(key).equals(parent)))) {
            TableMeaning table = requireNonNull(wanted.get(name));
            missing.remove(name);
            Predicate<TablePart> possible = key -> !missing.contains(parentOf(key));
            statements.add(table.createSql(possible));
            foreignKeysToAdd.put(
                    name, table.foreignKeys.stream().filter(possible.negate()).toList());
        }
        foreignKeysToAdd.forEach((name, keys) -> alter(name, keys, key -> "ADD " + key.sql()));
    }

    private void alter(String table, List<TablePart> parts, Function<TablePart, String> clause) {
        if (!parts.isEmpty()) {
            statements.add(TableChange.alter(table, parts.stream().map(clause).toList()));
        }
    }

    private static String parentOf(TablePart key) {
        return ((ForeignKey) key.element()).parentTable();
    }

    private boolean isShaken(String child, TablePart part) {
        ForeignKey key = (ForeignKey) part.element();
        return (changes.get(child) instanceof TableChange own && own.shakes(key.columns()))
                || (changes.get(key.parentTable()) instanceof TableChange parent && parent.shakes(key.parentColumns()));
    }

    /** Each after those that it needs, as far as no cycle prevents that. */
    private static List<String> inOrder(Set<String> names, BiPredicate<String, String> needs) {
        List<String> left = new ArrayList<>(names);
        List<String> ordered = new ArrayList<>();
        while (!left.isEmpty()) {
            List<String> ready = left.stream()
                    .filter(name -> left.stream().noneMatch(other -> !other.equals(name) && needs.test(name, other)))
                    .toList();
            ordered.addAll(ready.isEmpty() ? List.of(left.getFirst()) : ready);
            left.removeAll(Set.copyOf(ordered));
        }
        return ordered;
    }

    private boolean isSame(String table) {
        TableChange change = requireNonNull(changes.get(table));
        TableChange.Unmatched keys = TableChange.Unmatched.of(
                requireNonNull(current.get(table)).foreignKeys,
                requireNonNull(wanted.get(table)).foreignKeys,
                _ -> false);
        return change.statements().isEmpty()
                && change.warnings.isEmpty()
                && keys.added().isEmpty()
                && keys.dropped().isEmpty();
    }

    private static boolean isSame(@Nullable View one, @Nullable View other) {
        return one != null && other != null && one.meaning().equals(other.meaning());
    }

    /** Its definer is left out, as an account of one cluster means nothing in another. */
    private static View view(String sql, Dialect dialect) {
        List<DdlTerm> terms = DdlTerm.of(sql, dialect);
        int view = DdlTerm.indexOf(terms, "view");
        List<String> head = DdlTerm.words(terms.subList(0, view));
        String manner =
                (head.contains("merge") ? "ALGORITHM=MERGE " : head.contains("temptable") ? "ALGORITHM=TEMPTABLE " : "")
                        + (head.contains("invoker") ? "SQL SECURITY INVOKER " : "");
        String portable = "CREATE OR REPLACE " + manner + DdlTerm.text(terms.subList(view, terms.size()));
        List<String> words = DdlTerm.words(terms.subList(view + 2, terms.size()));
        String meaning = ParsedSql.of(portable, dialect).tree().orElse(null) instanceof Statement.Ddl ddl
                        && ddl.detail() instanceof DdlDetail.CreateView parsed
                ? parsed.columns()
                        + Spelling.ofQuery(parsed.query())
                        + words.getLast().equals("option")
                : words.toString();
        return new View(portable, manner + meaning, words);
    }

    /** A line for each part, in the words of {@code like} where that has the same. */
    private static String text(@Nullable TableMeaning table, @Nullable TableMeaning like, @Nullable View view) {
        if (table == null) {
            return view == null ? "" : view.sql();
        }
        List<TablePart> known = like == null ? List.of() : parts(like);
        List<String> lines = new ArrayList<>(parts(table).stream()
                .map(part -> known.stream()
                        .filter(old -> old.meaning().equals(part.meaning())
                                && (part.name().isEmpty() || part.hasNameOf(old)))
                        .findFirst()
                        .orElse(part)
                        .sql())
                .filter(line -> !line.isEmpty())
                .toList());
        // The order of indexes and constraints means nothing.
        lines.subList(table.columns.size(), lines.size()).sort(null);
        table.collation.ifPresent(collation -> lines.add("COLLATE=" + collation));
        new TreeMap<>(table.optionValues)
                .forEach((option, value) -> lines.add(option.toUpperCase(Locale.ROOT) + "=" + value));
        lines.addAll(table.history);
        lines.add(
                like != null && like.partitionsMeaning.equals(table.partitionsMeaning)
                        ? like.partitions
                        : table.partitions);
        return String.join("\n", lines).strip();
    }

    private static List<TablePart> parts(TableMeaning table) {
        return Stream.of(table.columns, table.keys, table.checks, table.foreignKeys)
                .flatMap(List::stream)
                .toList();
    }
}
