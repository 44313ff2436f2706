package org.shardscope.app.collation.migration;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.SchemaInspector.Reference;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.TableKey;

/** What in a table's definition stops a conversion, damages it or changes answers, whatever its rows are. */
final class Obstacles {
    private final TableConversion conversion;
    private final MigrationFindings findings;
    private final Collation target;

    Obstacles(TableConversion conversion) {
        this.conversion = conversion;
        findings = conversion.findings();
        target = conversion.target();
    }

    void report() {
        conversion.changed().forEach(this::column);
        exactColumns();
        conversion.definition().parts().forEach(this::part);
        for (Reference reference : conversion.schema().references()) {
            referringColumn(conversion, reference)
                    .ifPresent(column -> findings.addObstacle(
                            "%s is part of the foreign key %s, so ALTER fails until that is dropped."
                                    .formatted(conversion.name(column), reference.constraint())));
        }
    }

    /** The table's column at either end of the reference, if that changes. */
    static Optional<Column> referringColumn(TableConversion conversion, Reference reference) {
        TableStructure table = conversion.table();
        return Stream.concat(
                        table
                                .column(reference.column())
                                .filter(_ -> reference.table().equals(table.name()))
                                .stream(),
                        table
                                .column(reference.parentColumn())
                                .filter(_ -> reference.parentTable().equals(table.name()))
                                .stream())
                .filter(column -> !column.hasMembers() && conversion.changes(column))
                .findFirst();
    }

    private void column(Column column) {
        String name = conversion.name(column);
        ColumnSpec spec = conversion.spec(column);
        if (column.hasMembers()) {
            damagedMember(column, spec.type().arguments());
            equalMembers(column, spec.type().arguments());
        }
        if (!conversion.changesCharacterSet(column)) {
            return;
        }
        for (Lexeme word : conversion.words(requireNonNullElse(spec.defaultSql(), ""))) {
            if (word.kind() == Lexeme.Kind.STRING && !Repertoire.holds(target.characterSet(), word.value())) {
                conversion.obstacle("%s has the default %s, which %s cannot hold."
                        .formatted(name, Glyphs.quoted(word.value()), target.characterSet()));
            }
        }
        if (isShownInexactly(conversion, column)) {
            findings.addUnchecked(name + " has a default or a member that the server may not show as it is stored.");
        }
        String type = conversion.convertedType(column);
        if (!type.equals(column.type())) {
            findings.addChange("%s grows from %s to %s."
                    .formatted(name, column.type().toUpperCase(Locale.ROOT), type.toUpperCase(Locale.ROOT)));
        }
    }

    /** A definition is shown in utf8mb3, so what lies beyond that comes as a question mark or in hex. */
    static boolean isShownInexactly(TableConversion conversion, Column column) {
        ColumnSpec spec = conversion.spec(column);
        String shown = requireNonNullElse(spec.defaultSql(), "") + spec.type().arguments();
        return shown.startsWith("0x")
                || (conversion.present(column).characterSet().canEncode(Character.MAX_CODE_POINT)
                        && shown.contains("?"));
    }

    private void exactColumns() {
        List<String> names = conversion.changed().stream()
                .filter(column -> conversion.present(column).caseSensitive() && !target.caseSensitive())
                .map(conversion::name)
                .toList();
        if (!names.isEmpty()) {
            findings.addChange("%s would no longer tell upper from lower case, so = and LIKE would match more rows."
                    .formatted(String.join(", ", names)));
        }
    }

    /** CONVERT keeps the bytes of members, and reads them in the new character set. */
    private void damagedMember(Column column, List<String> members) {
        CharacterSet source = conversion.present(column).characterSet();
        CharacterSet set = target.characterSet();
        String damage = "%s has the member %s, which CONVERT would damage. %s";
        members.stream()
                .filter(member -> !Repertoire.holds(set, member))
                .findFirst()
                .ifPresentOrElse(
                        lost -> conversion.obstacle(damage.formatted(
                                conversion.name(column), Glyphs.quoted(lost), set + " cannot hold it.")),
                        () -> members.stream()
                                .filter(member ->
                                        !set.decode(source.encode(member)).equals(member))
                                .findFirst()
                                .ifPresent(member -> findings.addObstacle(damage.formatted(
                                        conversion.name(column),
                                        Glyphs.quoted(member),
                                        "Change that column with MODIFY first."))));
    }

    private void equalMembers(Column column, List<String> members) {
        Map<String, String> seen = new TreeMap<>(target.comparator());
        for (String member : members) {
            String equal = seen.putIfAbsent(member, member);
            if (equal != null) {
                String sentence = "%s has the members %s and %s, which would be equal."
                        .formatted(conversion.name(column), Glyphs.quoted(equal), Glyphs.quoted(member));
                findings.addObstacle(sentence);
                if (!conversion.staysBinary(column)) {
                    conversion.block(sentence);
                }
            }
        }
    }

    private void part(CreateTable.Part part) {
        String table = conversion.table().name();
        if (part.element() instanceof TableKey key
                && key.kind() == TableKey.Kind.FULLTEXT
                && target.characterSet().minBytesPerCharacter() > 1) {
            conversion.obstacle("The FULLTEXT key %s of %s cannot be made in %s."
                    .formatted(key.name(), table, target.characterSet()));
        }
        List<Column> read = readByExpression(conversion, part);
        if (!read.isEmpty()) {
            findings.addUnchecked("An expression on %s was not tried on the converted values: %s"
                    .formatted(conversion.name(read.getFirst()), Words.oneLine(part.sql())));
        }
    }

    /** The changed columns that a generated column, a key's expression or a CHECK reads. Valid JSON stays valid. */
    static List<Column> readByExpression(TableConversion conversion, CreateTable.Part part) {
        List<Lexeme> words = conversion.words(part.sql());
        List<Lexeme> expression =
                switch (part.element()) {
                    case ColumnSpec spec when spec.generatedSql() != null -> words.subList(1, words.size());
                    case TableKey key ->
                        key.parts().stream()
                                .flatMap(
                                        each -> conversion.words(requireNonNullElse(each.expressionSql(), "")).stream())
                                .toList();
                    default ->
                        words.stream()
                                .dropWhile(word -> !word.key().equals("check"))
                                .toList();
                };
        boolean onlyJson = expression.size() == 7 && expression.get(2).key().equals("json_valid");
        return onlyJson ? List.of() : conversion.namedIn(expression);
    }
}
