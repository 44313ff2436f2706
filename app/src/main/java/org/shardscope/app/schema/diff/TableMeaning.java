package org.shardscope.app.schema.diff;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.schema.DeclaredColumns;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableElement;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableOptions;

/** A table as a server would make it of its definition. */
final class TableMeaning {
    private static final Set<String> NO_OPTION = Set.of("auto_increment", "charset", "collate");
    private static final Set<String> USUAL_KEY_WORDS = Set.of("using", "btree", "hash", "visible", "asc");

    final String name;
    final List<TablePart> columns = new ArrayList<>();
    final List<TablePart> keys = new ArrayList<>();
    final List<TablePart> checks = new ArrayList<>();
    final List<TablePart> foreignKeys = new ArrayList<>();
    /** Each as it was written, by its name. */
    final Map<String, String> options = new LinkedHashMap<>();

    final Map<String, String> optionValues = new LinkedHashMap<>();
    final Map<String, String> types = new HashMap<>();
    final Set<String> virtualColumns = new HashSet<>();
    /** Periods and system versioning, of which only a difference is told. */
    final List<String> history = new ArrayList<>();

    final Optional<String> collation;
    final String partitions;
    final String partitionsMeaning;

    private final Dialect dialect;
    private final String tail;

    /** {@code usualCollation} is for a table that names none. {@code target} is the server that the DDL is for. */
    TableMeaning(String name, CreateTable whole, Optional<String> usualCollation, Dialect target) {
        this.name = name;
        CreateTable table = whole.withoutCounter();
        dialect = table.dialect();
        DeclaredColumns declared = new DeclaredColumns(
                        dialect.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL, usualCollation.orElse(null))
                .under(table.options());
        collation = Optional.ofNullable(declared.tableCollation()).map(known -> known.replace("utf8_", "utf8mb3_"));
        List<String> primary = table.keys().stream()
                .filter(TableKey::primary)
                .flatMap(key -> lower(key.columns()).stream())
                .toList();
        for (CreateTable.Part part : table.parts()) {
            if (part.element() instanceof ColumnSpec spec) {
                ColumnMeaning column = new ColumnMeaning(part, dialect, target.isMariaDb());
                String lowerName = spec.name().toLowerCase(Locale.ROOT);
                columns.add(column.part(declared, primary.contains(lowerName)));
                types.put(lowerName, column.type(declared));
                if (column.isVirtual()) {
                    virtualColumns.add(lowerName);
                }
                column.checks().forEach(check -> add(new TableElement.Check(null), check));
                part.inline()
                        .forEach(element -> add(
                                element,
                                DdlTerm.of(
                                        element instanceof TableKey key
                                                ? (key.primary() ? "PRIMARY" : "UNIQUE") + " KEY ("
                                                        + SqlSession.quoteName(spec.name()) + ")"
                                                : "",
                                        dialect)));
            } else {
                add(part.element(), DdlTerm.of(part.sql(), dialect));
            }
        }
        addImpliedKeys();
        List<DdlTerm> after = DdlTerm.of(table.tail(), dialect);
        tail = DdlTerm.text(after);
        List<DdlTerm> partitioning = after.subList(DdlTerm.indexOf(after, "partition"), after.size());
        partitions = DdlTerm.text(partitioning);
        partitionsMeaning = String.join(
                " ",
                DdlTerm.words(partitioning).stream()
                        .filter(word -> !Set.of("engine", "=", "innodb").contains(word))
                        .toList());
        if (DdlTerm.indexOf(after, "versioning") < after.size()) {
            history.add("system versioning");
        }
        readOptions(table);
    }

    private void readOptions(CreateTable table) {
        options.put("engine", "ENGINE=InnoDB");
        optionValues.put("engine", "innodb");
        for (TableOptions.Option option : table.options().list()) {
            String value = option.name().equals("comment")
                    ? option.value()
                    : option.value().toLowerCase(Locale.ROOT);
            if (!NO_OPTION.contains(option.name())
                    && !value.equalsIgnoreCase(unset(option.name()).replace("'", ""))) {
                options.put(option.name(), table.tail().substring(option.start(), option.end()));
                optionValues.put(option.name(), value);
            }
        }
    }

    /** The value that takes an option away. */
    static String unset(String option) {
        return switch (option) {
            case "comment", "compression" -> "''";
            case "key_block_size", "max_rows", "min_rows", "avg_row_length", "checksum", "delay_key_write" -> "0";
            default -> "DEFAULT";
        };
    }

    private void add(TableElement element, List<DdlTerm> terms) {
        int bracket = DdlTerm.indexOf(terms, "(");
        List<String> head = DdlTerm.words(terms.subList(0, bracket));
        switch (element) {
            case TableKey key -> {
                boolean named = key.primary() || head.contains(key.name().toLowerCase(Locale.ROOT));
                keys.add(key(key, named ? key.name() : "", terms.subList(bracket, terms.size()), DdlTerm.text(terms)));
            }
            case ForeignKey key ->
                foreignKeys.add(foreignKey(key, head.contains(key.name().toLowerCase(Locale.ROOT))));
            case TableElement.Check _ ->
                checks.add(new TablePart(
                        element,
                        head.size() == 3 ? terms.get(1).value() : "",
                        Spelling.ofExpression(terms.get(bracket).sql(), dialect)
                                + (DdlTerm.indexOf(terms, "not") < terms.size() ? " not enforced" : ""),
                        DdlTerm.text(terms),
                        DdlTerm.words(terms.get(bracket).inside())));
            case TableElement.Period _, ColumnSpec _ -> history.add(String.join(" ", DdlTerm.words(terms)));
        }
    }

    /** {@code terms} start with the bracket of its parts. */
    private TablePart key(TableKey key, String keyName, List<DdlTerm> terms, String sql) {
        List<String> meaning = new ArrayList<>(List.of(key.kind().name()));
        List<String> named = new ArrayList<>(lower(key.columns()));
        for (TableKey.Part part : key.parts()) {
            meaning.add(
                    part.expressionSql() == null
                            ? part.column().toLowerCase(Locale.ROOT) + "(" + part.prefix() + ")"
                            : Spelling.ofExpression(part.expressionSql(), dialect));
            named.addAll(DdlTerm.words(DdlTerm.of(requireNonNullElse(part.expressionSql(), ""), dialect)));
        }
        int position = 0;
        for (DdlTerm term :
                terms.isEmpty() ? List.<DdlTerm>of() : terms.getFirst().inside()) {
            position += term.key().equals(",") ? 1 : 0;
            if (term.key().equals("desc")) {
                meaning.add("desc " + position);
            }
        }
        terms.stream()
                .skip(1)
                .filter(term -> !USUAL_KEY_WORDS.contains(term.key()))
                .forEach(term -> meaning.add(
                        term.key().equals("ignored") ? "invisible" : term.key().isEmpty() ? term.value() : term.key()));
        return new TablePart(key, keyName, meaning.toString(), sql, named);
    }

    private static TablePart foreignKey(ForeignKey key, boolean named) {
        String reference = "FOREIGN KEY %s REFERENCES %s %s%s%s"
                .formatted(
                        quoted(key.columns()),
                        (key.parent().schema() == null
                                        ? ""
                                        : SqlSession.quoteName(key.parent().schema()) + ".")
                                + SqlSession.quoteName(key.parentTable()),
                        quoted(key.parentColumns()),
                        key.onDelete().changesChildren()
                                ? " ON DELETE " + key.onDelete().name().replace('_', ' ')
                                : "",
                        key.onUpdate().changesChildren()
                                ? " ON UPDATE " + key.onUpdate().name().replace('_', ' ')
                                : "");
        return new TablePart(
                key,
                named ? key.name() : "",
                reference.toLowerCase(Locale.ROOT),
                (named ? "CONSTRAINT " + SqlSession.quoteName(key.name()) + " " : "") + reference,
                lower(key.columns()));
    }

    /** A server makes an index for each foreign key that no other index serves. */
    private void addImpliedKeys() {
        foreignKeys.stream()
                .sorted(Comparator.comparing(key -> -key.columns().size()))
                .forEach(foreign -> {
                    if (keys.stream().noneMatch(key -> key.startsWith(foreign.columns()))) {
                        keys.add(key(
                                new TableKey(
                                        "",
                                        TableKey.Kind.INDEX,
                                        foreign.columns().stream()
                                                .map(TableKey.Part::of)
                                                .toList()),
                                "",
                                List.of(),
                                ""));
                    }
                });
    }

    static List<String> lower(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    private static String quoted(List<String> names) {
        return names.stream().map(SqlSession::quoteName).collect(joining(", ", "(", ")"));
    }

    /** With those of its foreign keys that can be made yet. */
    String createSql(Predicate<TablePart> possible) {
        return Stream.of(
                        columns,
                        keys,
                        checks,
                        foreignKeys.stream().filter(possible).toList())
                .flatMap(List::stream)
                .map(TablePart::sql)
                .filter(sql -> !sql.isEmpty())
                .collect(joining(",\n  ", "CREATE TABLE " + SqlSession.quoteName(name) + " (\n  ", "\n" + tail));
    }
}
