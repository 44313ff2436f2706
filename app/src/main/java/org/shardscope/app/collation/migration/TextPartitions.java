package org.shardscope.app.collation.migration;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.engine.sql.Lexeme;

/** A table's partitions by a column of text, whose bounds and rows the target collation compares anew. */
final class TextPartitions {
    private static final int MOST_KEY_BYTES = 3072;

    private final TableConversion conversion;
    private final Collation target;
    private final List<Lexeme> clause;
    private final List<Column> columns;

    TextPartitions(TableConversion conversion) {
        this.conversion = conversion;
        target = conversion.target();
        clause = conversion.words(conversion.definition().tail()).stream()
                .dropWhile(word -> !word.key().equals("partition"))
                .toList();
        List<Column> named = conversion.namedIn(
                clause.stream().takeWhile(word -> !word.key().equals("values")).toList());
        // KEY () stands for the primary key.
        columns = has("key")
                        && clause.stream()
                                .noneMatch(word ->
                                        conversion.table().column(word.value()).isPresent())
                ? conversion.changed().stream()
                        .filter(conversion.table()::inPrimaryKey)
                        .toList()
                : named;
    }

    private boolean has(String key) {
        return clause.stream().anyMatch(word -> word.key().equals(key));
    }

    /** Reports what the bounds show, and returns what must be looked for in the rows. */
    Optional<CellCounter.Rule> report() {
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        Column column = columns.getFirst();
        String name = conversion.name(column);
        if (columns.stream().mapToLong(Column::length).sum()
                        * target.characterSet().maxBytesPerCharacter()
                > MOST_KEY_BYTES) {
            conversion.obstacle(name + " would be too long to partition by.");
        }
        if (!has("columns")) {
            return Optional.empty();
        }
        List<Lexeme> head =
                clause.stream().takeWhile(word -> !word.key().equals(")")).toList();
        if (head.stream().anyMatch(word -> word.key().equals(","))
                || clause.stream()
                        .anyMatch(word ->
                                word.key().startsWith("_") || word.value().equals("?"))) {
            conversion
                    .findings()
                    .addUnchecked("The partitions by " + name
                            + " have several columns or unreadable bounds, and were not checked.");
            return Optional.empty();
        }
        List<String> bounds = bounds();
        bounds.stream()
                .filter(bound -> !Repertoire.holds(target.characterSet(), bound))
                .findFirst()
                .ifPresent(bound -> conversion.obstacle("A partition by %s has the bound %s, which %s cannot hold."
                        .formatted(name, Glyphs.quoted(bound), target.characterSet())));
        return has("list") ? list(column, bounds) : range(column, bounds);
    }

    private List<String> bounds() {
        List<String> bounds = new ArrayList<>();
        boolean inValues = false;
        for (Lexeme word : clause) {
            inValues = word.key().equals("values") || (inValues && !word.key().equals(")"));
            if (inValues && word.kind() == Lexeme.Kind.STRING) {
                bounds.add(word.value());
            }
        }
        return bounds;
    }

    private Optional<CellCounter.Rule> list(Column column, List<String> values) {
        TreeMap<String, String> listed = new TreeMap<>(target.comparator());
        for (String value : values) {
            String equal = listed.putIfAbsent(value, value);
            if (equal != null) {
                conversion.obstacle("The partitions by %s list %s and %s, which would be equal, so ALTER fails."
                        .formatted(conversion.name(column), Glyphs.quoted(equal), Glyphs.quoted(value)));
            }
        }
        return homeless(column, "default", value -> !listed.containsKey(value));
    }

    private Optional<CellCounter.Rule> range(Column column, List<String> bounds) {
        for (int i = 1; i < bounds.size(); i++) {
            if (target.compare(bounds.get(i - 1), bounds.get(i)) >= 0) {
                conversion.obstacle("The bounds %s and %s of the partitions by %s would no longer rise, so ALTER fails."
                        .formatted(
                                Glyphs.quoted(bounds.get(i - 1)),
                                Glyphs.quoted(bounds.get(i)),
                                conversion.name(column)));
            }
        }
        return homeless(column, "maxvalue", value -> target.compare(value, bounds.getLast()) >= 0);
    }

    private Optional<CellCounter.Rule> homeless(Column column, String catchAll, Predicate<String> test) {
        CharacterSet source = conversion.present(column).characterSet();
        return Optional.of(new CellCounter.Rule(
                        column,
                        cell -> test.test(source.decode(cell)),
                        rows -> conversion.obstacle("No partition would take %s, so ALTER fails.".formatted(rows))))
                .filter(_ -> !has(catchAll));
    }
}
