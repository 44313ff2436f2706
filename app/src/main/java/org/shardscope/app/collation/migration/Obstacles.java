package org.shardscope.app.collation.migration;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.client.schema.SchemaInspector.Reference;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;

/** What in a table's definition stops or damages a conversion, whatever its rows are. */
final class Obstacles {
    private static final Pattern MEMBER = Pattern.compile("'((?:[^']++|'')*+)'");

    private Obstacles() {}

    static List<String> of(TextSchema schema, TableStructure table, Collation target) {
        List<String> obstacles = new ArrayList<>(Widths.obstacles(schema, table, target.characterSet()));
        for (Column column : table.columns()) {
            if (column.hasMembers() && changes(schema, column, target)) {
                String name = table.name() + "." + column.name();
                schema.collationOf(column)
                        .flatMap(present -> damagedMember(name, column, present.characterSet(), target.characterSet()))
                        .ifPresent(obstacles::add);
                obstacles.addAll(equalMembers(name, column, target));
            }
        }
        for (Reference reference : schema.references()) {
            boolean child = reference.table().equals(table.name());
            if (child || reference.parentTable().equals(table.name())) {
                table.column(child ? reference.column() : reference.parentColumn())
                        .filter(column -> !column.hasMembers() && changes(schema, column, target))
                        .ifPresent(column -> obstacles.add(
                                "%s.%s is part of the foreign key %s, so ALTER fails until that is dropped."
                                        .formatted(table.name(), column.name(), reference.constraint())));
            }
        }
        return obstacles;
    }

    private static boolean changes(TextSchema schema, Column column, Collation target) {
        return column.isText()
                && !schema.collationOf(column).filter(target::equals).isPresent();
    }

    /** CONVERT keeps the bytes of members, and reads them in the new character set. */
    private static Optional<String> damagedMember(
            String name, Column column, CharacterSet source, CharacterSet target) {
        return members(column).stream()
                .filter(member -> !target.decode(source.encode(member)).equals(member))
                .findFirst()
                .map(member -> "%s has the member %s, which CONVERT would damage. %s"
                        .formatted(
                                name,
                                Glyphs.quoted(member),
                                Repertoire.holds(target, member)
                                        ? "Change that column with MODIFY first."
                                        : target + " cannot hold it."));
    }

    private static List<String> equalMembers(String name, Column column, Collation target) {
        List<String> obstacles = new ArrayList<>();
        Map<String, String> seen = new TreeMap<>(target.comparator());
        for (String member : members(column)) {

            String equal = seen.putIfAbsent(member, member);
            if (equal != null) {
                obstacles.add("%s has the members %s and %s, which would be equal."
                        .formatted(name, Glyphs.quoted(equal), Glyphs.quoted(member)));
            }
        }
        return obstacles;
    }

    private static List<String> members(Column column) {
        return MEMBER.matcher(column.definition())
                .results()
                .map(member -> member.group(1).replace("''", "'"))
                .toList();
    }
}
