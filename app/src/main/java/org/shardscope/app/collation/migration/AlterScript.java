package org.shardscope.app.collation.migration;

import static java.util.Objects.requireNonNull;
import static org.shardscope.client.sql.SqlSession.quoteName;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.SchemaInspector.Reference;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.Collation;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.TableKey;

/** The statements that convert tables and avoid what plain CONVERT would do wrong. A table that needs a decision gets none. */
final class AlterScript {
    private final List<String> lines = new ArrayList<>();
    private final Map<String, TableConversion> tables;
    private final TextSchema schema;
    private final Collation target;

    AlterScript(TextSchema schema, List<TableConversion> conversions, Collation target) {
        this.schema = schema;
        this.target = target;
        tables = Maps.uniqueIndex(conversions, conversion -> conversion.table().name());
    }

    String write(boolean wholeDatabase, List<String> unchecked) {
        unchecked.forEach(remark -> comment("Not checked: " + remark));
        for (TableConversion table : tables.values()) {
            table.changed().stream()
                    .filter(column -> needsModify(table) && Obstacles.isShownInexactly(table, column))
                    .forEach(column -> table.block(
                            "The server may not show the definition of " + table.name(column) + " as it is stored."));
        }
        Map<String, Reference> lifted = liftedForeignKeys();
        if (wholeDatabase && schema.shards().isEmpty()) {
            lines.add("ALTER DATABASE %s %s;".formatted(quoteName(schema.name()), clause(target)));
        }
        lifted.values().forEach(key -> alter(key.table(), List.of("DROP FOREIGN KEY " + quoteName(key.constraint()))));
        tables.values().forEach(this::convert);
        lifted.values().forEach(key -> alter(key.table(), List.of("ADD " + definitionOf(key))));
        return String.join("\n", lines);
    }

    /** A foreign key can be dropped and made again only if both its tables are converted, and to the same collation. */
    private Map<String, Reference> liftedForeignKeys() {
        List<Reference> references = schema.references().stream()
                .filter(reference -> !ends(reference).isEmpty())
                .toList();
        for (boolean more = true; more; ) {
            more = false;
            for (Reference reference : references) {
                if (!canLift(reference)) {
                    for (TableConversion end : ends(reference)) {
                        if (end.blockers().isEmpty()) {
                            end.block("The other end of the foreign key " + reference.constraint()
                                    + " would have another collation.");
                            more = true;
                        }
                    }
                }
            }
        }
        Map<String, Reference> lifted = new LinkedHashMap<>();
        references.stream().filter(this::canLift).forEach(key -> lifted.put(key.table() + "." + key.constraint(), key));
        return lifted;
    }

    private List<TableConversion> ends(Reference reference) {
        return Stream.of(reference.table(), reference.parentTable())
                .flatMap(name -> Stream.ofNullable(tables.get(name)))
                .filter(table -> Obstacles.referringColumn(table, reference).isPresent())
                .toList();
    }

    private boolean canLift(Reference reference) {
        Optional<Collation> child = result(reference.table(), reference.column());
        return child.isPresent() && child.equals(result(reference.parentTable(), reference.parentColumn()));
    }

    private Optional<Collation> result(String table, String column) {
        return Optional.ofNullable(tables.get(table))
                .filter(conversion -> conversion.blockers().isEmpty())
                .flatMap(conversion -> conversion.table().column(column).map(conversion::result));
    }

    private String definitionOf(Reference reference) {
        return requireNonNull(tables.get(reference.table())).definition().parts().stream()
                .filter(part ->
                        part.element() instanceof ForeignKey key && key.name().equals(reference.constraint()))
                .map(part -> part.sql().strip())
                .findFirst()
                .orElseThrow();
    }

    private void convert(TableConversion table) {
        String name = table.table().name();
        if (!table.blockers().isEmpty()) {
            table.blockers().forEach(reason -> comment(name + " is left out. " + reason));
            return;
        }
        if (table.changed().isEmpty() && table.tableCollation().equals(target.name())) {
            return;
        }
        List<Column> relabelled = table.changed().stream()
                .filter(column -> isRelabelled(table, column))
                .toList();
        if (!relabelled.isEmpty()) {
            comment("The bytes of "
                    + Words.list(relabelled.stream().map(table::name).toList())
                    + " are UTF-8 already. Run both steps directly, not online.");
            alter(
                    name,
                    relabelled.stream()
                            .map(column -> modify(table, column, binaryType(column), false))
                            .toList());
        }
        List<String> changes = new ArrayList<>();
        changes.add((needsModify(table) || table.changed().isEmpty() ? "DEFAULT " : "CONVERT TO ") + clause(target));
        for (Column column : needsModify(table) ? table.changed() : List.<Column>of()) {
            if (!table.result(column).equals(table.present(column))) {
                String type =
                        !TableConversion.isTextType(column) || table.keepsBytes(column) || relabelled.contains(column)
                                ? ""
                                : table.convertedType(column) + " ";
                changes.add(modify(table, column, type + clause(table.result(column)), type.isEmpty()));
            }
        }
        if (table.needsDynamicRows()) {
            changes.add("ROW_FORMAT=DYNAMIC");
        }
        alter(name, changes);
        table.utf8Holders().keySet().stream()
                .filter(column -> !relabelled.contains(column))
                .forEach(column -> mend(table, column));
    }

    private boolean needsModify(TableConversion table) {
        return table.changed().stream()
                .anyMatch(column -> table.staysBinary(column)
                        || isRelabelled(table, column)
                        || (column.hasMembers() && table.changesCharacterSet(column))
                        || (table.keepsBytes(column)
                                && !table.convertedType(column).equals(column.type())));
    }

    private boolean isUtf8mb4() {
        return target.characterSet().name().equals("utf8mb4");
    }

    /** Through a binary type, which a FULLTEXT key, a partition, an expression or a default beyond ASCII would not survive. */
    private boolean isRelabelled(TableConversion table, Column column) {
        CreateTable definition = table.definition();
        return isUtf8mb4()
                && table.utf8Holders().getOrDefault(column, false)
                && column.generation().isEmpty()
                && !definition.options().partitioned()
                && CharMatcher.ascii()
                        .matchesAllOf(String.valueOf(table.spec(column).defaultSql()))
                && definition.keys().stream()
                        .noneMatch(key -> key.columns().contains(column.name())
                                && (key.kind() == TableKey.Kind.FULLTEXT || !key.whole()))
                && definition.parts().stream()
                        .noneMatch(
                                part -> Obstacles.readByExpression(table, part).contains(column));
    }

    /** BINARY would pad its values with zero bytes. */
    private static String binaryType(Column column) {
        return TableConversion.isTextType(column)
                ? column.type().replace("text", "blob")
                : "varbinary(" + column.length() + ")";
    }

    /** Reads as UTF-8 each value whose latin1 bytes are that. IGNORE, because trying the others raises a warning. */
    private void mend(TableConversion table, Column column) {
        if (!isUtf8mb4() || column.generation().isPresent()) {
            comment(table.name(column) + " has UTF-8 that was stored as latin1, and stays garbled.");
            return;
        }
        String name = quoteName(column.name());
        String latin1 = "CONVERT(%s USING latin1)".formatted(name);
        String utf8 = "CONVERT(CAST(%s AS BINARY) USING utf8mb4)".formatted(latin1);
        comment("Run this once. It fires triggers and ON UPDATE, and skips a row that would become a duplicate.");
        lines.add(
                "UPDATE IGNORE %s SET %s = %s\n  WHERE HEX(%s) = HEX(%s) AND CHAR_LENGTH(%s) < CHAR_LENGTH(%s)\n  AND HEX(CONVERT(%s USING utf8mb4)) = HEX(%s);"
                        .formatted(
                                quoteName(table.table().name()), name, utf8, utf8, latin1, utf8, name, latin1, name));
    }

    /** The column's own definition, with {@code text} in place of its character set and collation, and perhaps its type. */
    private static String modify(TableConversion table, Column column, String text, boolean keepsType) {
        String sql = table.part(column).sql().strip();
        List<Lexeme> words = table.words(sql);
        List<String> keys = words.stream().map(Lexeme::key).toList();
        int next = keys.indexOf("(") == 2 ? keys.indexOf(")") + 1 : 2;
        int typeEnd = words.get(next - 1).end();
        // MariaDB shows COMPRESSED in a comment, between the type and the character set.
        int from = keys.indexOf("compressed") == next
                ? sql.indexOf("*/", words.get(next++).end()) + 2
                : typeEnd;
        int to = from;
        for (List<String> label : List.of(List.of("character", "set"), List.of("collate"))) {
            if (keys.indexOf(label.getFirst()) == next) {
                next += label.size() + 1;
                to = words.get(next - 1).end();
            }
        }
        return "MODIFY "
                + sql.substring(0, keepsType ? typeEnd : words.getFirst().end()) + " " + text
                + sql.substring(typeEnd, from) + sql.substring(to);
    }

    private static String clause(Collation collation) {
        return "CHARACTER SET %s COLLATE %s".formatted(collation.characterSet(), collation);
    }

    private void alter(String table, List<String> changes) {
        lines.add("ALTER TABLE %s %s;".formatted(quoteName(table), String.join(",\n  ", changes)));
    }

    private void comment(String text) {
        lines.add("-- " + Escapes.escapeInvisible(text));
    }
}
