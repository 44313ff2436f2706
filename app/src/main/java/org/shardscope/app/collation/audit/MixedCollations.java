package org.shardscope.app.collation.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.app.collation.audit.AuditFinding.Kind;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.client.schema.SchemaInspector.Reference;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.Coercibility;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Operand;

/** Finds columns that belong together, by a foreign key or by name, but differ in collation. */
final class MixedCollations {
    private final TextSchema schema;

    private record Place(String table, Column column) {
        String name() {
            return table + "." + column.name();
        }
    }

    MixedCollations(TextSchema schema) {
        this.schema = schema;
    }

    List<AuditFinding> find() {
        List<AuditFinding> findings = new ArrayList<>();
        List<List<Place>> joined = new ArrayList<>();
        for (Reference reference : schema.references()) {
            List<Place> ends = new ArrayList<>();
            place(reference.table(), reference.column()).ifPresent(ends::add);
            place(reference.parentTable(), reference.parentColumn()).ifPresent(ends::add);
            joined.add(ends);
            finding(Kind.FOREIGN_KEY, reference.constraint(), ends).ifPresent(findings::add);
        }
        byName().forEach((name, places) -> {
            if (joined.stream().noneMatch(ends -> ends.containsAll(places))) {
                finding(Kind.SAME_NAME, name, places).ifPresent(findings::add);
            }
        });
        return findings;
    }

    private Optional<Place> place(String table, String column) {
        return schema.table(table)
                .flatMap(found -> found.column(column))
                .filter(Column::isText)
                .map(found -> new Place(table, found));
    }

    private Map<String, List<Place>> byName() {
        Map<String, List<Place>> byName = new TreeMap<>();
        for (TableStructure table : schema.tables()) {
            for (Column column : table.columns()) {
                if (column.isText()) {
                    byName.computeIfAbsent(column.name().toLowerCase(Locale.ROOT), _ -> new ArrayList<>())
                            .add(new Place(table.name(), column));
                }
            }
        }
        return byName;
    }

    private Optional<AuditFinding> finding(Kind kind, String subject, List<Place> places) {
        return places.stream()
                .filter(place -> !place.column
                        .collation()
                        .equals(places.getFirst().column.collation()))
                .findFirst()
                .map(other -> {
                    Place first = places.getFirst();
                    List<String> columns = places.stream()
                            .map(place -> place.name() + " " + place.column.collation())
                            .toList();
                    Optional<Collation> a = schema.collationOf(first.column);
                    Optional<Collation> b = schema.collationOf(other.column);
                    if (a.isEmpty() || b.isEmpty()) {
                        return new AuditFinding(kind, subject, columns, "The collations differ.", Optional.empty());
                    }
                    String problem =
                            "Comparing %s with %s %s.".formatted(first.name(), other.name(), outcome(a.get(), b.get()));
                    return new AuditFinding(
                            kind,
                            subject,
                            columns,
                            problem,
                            example(a.get(), b.get()).or(() -> example(b.get(), a.get())));
                });
    }

    private static String outcome(Collation a, Collation b) {
        return new Operand(a, Coercibility.IMPLICIT)
                .comparedWith(new Operand(b, Coercibility.IMPLICIT))
                .map(winner -> "uses " + winner + " for both")
                .orElse("fails with error 1267, illegal mix of collations");
    }

    private static Optional<String> example(Collation equalIn, Collation distinctIn) {
        return Lookalikes.of(equalIn)
                .filter(pair -> pair.isHeldBy(distinctIn) && !pair.isEqualIn(distinctIn))
                .findFirst()
                .map(pair -> "%s and %s are equal in %s but not in %s."
                        .formatted(Glyphs.quoted(pair.left()), Glyphs.quoted(pair.right()), equalIn, distinctIn));
    }
}
