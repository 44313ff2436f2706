package org.shardscope.app.collation.migration;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.TableOptions;

/** One table on its way to the target collation: what changes, and what the check learns that its ALTERs must heed. */
final class TableConversion {
    private static final List<String> TEXT_TYPES = List.of("tinytext", "text", "mediumtext", "longtext");

    private final TextSchema schema;
    private final TableStructure table;
    private final CreateTable definition;
    private final MigrationFindings findings;
    private final Set<String> blockers = new LinkedHashSet<>();
    private final Set<Column> shardingKeys = new HashSet<>();
    private final Map<Column, Boolean> utf8Holders = new LinkedHashMap<>();
    private boolean needsDynamicRows;

    TableConversion(TextSchema schema, TableStructure table, CreateTable definition, MigrationFindings findings) {
        this.schema = schema;
        this.table = table;
        this.definition = definition;
        this.findings = findings;
    }

    TextSchema schema() {
        return schema;
    }

    TableStructure table() {
        return table;
    }

    CreateTable definition() {
        return definition;
    }

    MigrationFindings findings() {
        return findings;
    }

    Collation target() {
        return findings.target();
    }

    String name(Column column) {
        return table.name() + "." + column.name();
    }

    /** The columns of a known collation that is not the target. */
    List<Column> changed() {
        return table.columns().stream().filter(this::changes).toList();
    }

    boolean changes(Column column) {
        return schema.collationOf(column)
                .filter(present -> !present.equals(target()))
                .isPresent();
    }

    Collation present(Column column) {
        return schema.collationOf(column).orElseThrow();
    }

    boolean changesCharacterSet(Column column) {
        return !present(column).characterSet().equals(target().characterSet());
    }

    /** Whether every value is written the same way in both character sets. */
    boolean keepsBytes(Column column) {
        return !changesCharacterSet(column)
                || (target().characterSet().name().equals("utf8mb4")
                        && present(column).characterSet().name().equals("utf8mb3"));
    }

    /** The collation that a new column would get. */
    String tableCollation() {
        TableOptions options = definition.options();
        return options.value("collate")
                .or(() -> options.value("charset")
                        .flatMap(Collations.of(schema.server().kind())::characterSet)
                        .map(set -> set.defaultCollation().name()))
                .orElse("");
    }

    CreateTable.Part part(Column column) {
        return definition.partOf(column.name()).orElseThrow();
    }

    ColumnSpec spec(Column column) {
        return (ColumnSpec) part(column).element();
    }

    List<Lexeme> words(String sql) {
        return Lexeme.scan(sql, definition.dialect());
    }

    /** The changed columns that a piece of the definition names. */
    List<Column> namedIn(List<Lexeme> words) {
        return changed().stream()
                .filter(column -> words.stream()
                        .anyMatch(word -> word.isName() && word.value().equalsIgnoreCase(column.name())))
                .toList();
    }

    /** CONVERT gives a TEXT column the smallest type that holds as many characters as it was sure to hold. */
    String convertedType(Column column) {
        if (!isTextType(column) || !changesCharacterSet(column)) {
            return column.type();
        }
        long bytes = capacity(column.type())
                / present(column).characterSet().maxBytesPerCharacter()
                * target().characterSet().maxBytesPerCharacter();
        return TEXT_TYPES.stream()
                .filter(type -> capacity(type) >= bytes)
                .findFirst()
                .orElse("longtext");
    }

    static boolean isTextType(Column column) {
        return TEXT_TYPES.contains(column.type());
    }

    /** In bytes. */
    static long capacity(String textType) {
        return (1L << (8 * (TEXT_TYPES.indexOf(textType) + 1))) - 1;
    }

    TableStructure converted() {
        return new TableStructure(
                table.name(),
                table.estimatedRows(),
                table.columns().stream()
                        .map(column -> changes(column) ? column.withCollation(target().name()) : column)
                        .toList(),
                table.keys());
    }

    /** A binary column keeps telling values apart if it is its table's exception, or a key that the target would defeat. */
    boolean staysBinary(Column column) {
        return changes(column)
                && present(column).isBinary()
                && !target().isBinary()
                && (!tableCollation().endsWith("_bin") || shardingKeys.contains(column));
    }

    /** What the written ALTERs give the column. */
    Collation result(Column column) {
        if (!staysBinary(column)) {
            return target();
        }
        Collation present = present(column);
        return Collations.of(schema.server().kind())
                .byName(present.name()
                        .replace(
                                present.characterSet().name(),
                                target().characterSet().name()))
                .orElseGet(target().characterSet()::binaryCollation);
    }

    /** Something that stops CONVERT, and for which no ALTER can be written. */
    void obstacle(String sentence) {
        findings.addObstacle(sentence);
        block(sentence);
    }

    void block(String reason) {
        blockers.add(reason);
    }

    Set<String> blockers() {
        return blockers;
    }

    void needDynamicRows() {
        needsDynamicRows = true;
    }

    boolean needsDynamicRows() {
        return needsDynamicRows;
    }

    Set<Column> shardingKeys() {
        return shardingKeys;
    }

    /** The latin1 columns that hold UTF-8, each with whether all its values are UTF-8. */
    Map<Column, Boolean> utf8Holders() {
        return utf8Holders;
    }
}
