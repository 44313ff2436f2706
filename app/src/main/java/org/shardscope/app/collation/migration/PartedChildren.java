package org.shardscope.app.collation.migration;

import static java.util.stream.Collectors.joining;
import static org.shardscope.client.sql.SqlSession.quoteName;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.collations.Collation;
import org.shardscope.engine.sql.ForeignKey;

/** The ALTERs drop a foreign key and add it again, which fails if a child no longer equals its parent, or has none. */
record PartedChildren(TableConversion child, ForeignKey key) {
    /** The table's foreign keys whose columns change. */
    static List<PartedChildren> of(TableConversion table) {
        return table.definition().parts().stream()
                .flatMap(part -> part.element() instanceof ForeignKey key ? Stream.of(key) : Stream.empty())
                .filter(key -> key.parent().schema() == null
                        && table.schema().table(key.parentTable()).isPresent())
                .filter(key -> table.changed().stream()
                        .anyMatch(
                                column -> !column.hasMembers() && key.columns().contains(column.name())))
                .map(key -> new PartedChildren(table, key))
                .toList();
    }

    /** Asks the server or shard that the session is on. */
    void report(SqlSession session) throws SqlFailure {
        for (List<String> row : TextRows.read(session, sql())) {
            String found = "%s has a row (%s)"
                    .formatted(child.table().name(), Glyphs.quoted(String.join(", ", row.subList(1, row.size()))));
            if (row.getFirst().equals("1")) {
                child.obstacle(
                        "%s that would no longer equal its parent in %s, so joins lose it, and the foreign key %s cannot be made again."
                                .formatted(found, key.parentTable(), key.name()));
            } else if (child.schema().shards().isEmpty()) {
                child.obstacle(
                        "%s with no parent, so the foreign key %s cannot be made again.".formatted(found, key.name()));
            } else {
                String sentence = "%s whose parent is not on its shard, so the foreign key %s was not tried."
                        .formatted(found, key.name());
                child.findings().addUnchecked(sentence);
                child.block(sentence);
            }
        }
    }

    /** The first such child, after whether it has a parent today. No subquery: MariaDB would cache its answer for equal values. */
    private String sql() {
        List<String> own =
                key.columns().stream().map(name -> "c." + quoteName(name)).toList();
        List<String> today = new ArrayList<>();
        List<String> afterwards = new ArrayList<>();
        for (int i = 0; i < own.size(); i++) {
            String parent = "p." + quoteName(key.parentColumns().get(i));
            Column column = child.table().column(key.columns().get(i)).orElseThrow();
            today.add(parent + " = " + own.get(i));
            if (child.changes(column) && !column.hasMembers()) {
                afterwards.add(
                        converted(parent, child.result(column)) + " = " + converted(own.get(i), child.result(column)));
            }
        }
        return "SELECT p.%s IS NOT NULL, %s FROM %s c LEFT JOIN %s p ON %s WHERE %s AND (%s) IS NOT TRUE LIMIT 1"
                .formatted(
                        quoteName(key.parentColumns().getFirst()),
                        String.join(", ", own),
                        quoteName(child.table().name()),
                        quoteName(key.parentTable()),
                        String.join(" AND ", today),
                        own.stream().map(name -> name + " IS NOT NULL").collect(joining(" AND ")),
                        String.join(" AND ", afterwards));
    }

    private static String converted(String column, Collation collation) {
        return "CONVERT(%s USING %s) COLLATE %s".formatted(column, collation.characterSet(), collation);
    }
}
