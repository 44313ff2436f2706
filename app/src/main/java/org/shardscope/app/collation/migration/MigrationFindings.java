package org.shardscope.app.collation.migration;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.collations.Collation;

/** What a migration check found. It is complete once the check has returned it. */
public final class MigrationFindings {
    private final Collation target;
    private final List<Collision> collisions = new ArrayList<>();
    private final List<Loss> losses = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();
    private final List<String> changes = new ArrayList<>();
    private final List<TextColumn> columns = new ArrayList<>();
    private String alters = "";
    private final List<String> unchecked = new ArrayList<>();
    private long withinShard;
    private long onlyAcrossShards;
    private long rowsRead;
    private int tables;

    /**
     * A row that a finding is about.
     *
     * @param shard empty on a plain server
     * @param primaryKey empty if the table has none
     */
    public record Row(String shard, List<Value> primaryKey, List<Value> values) {}

    public enum Reach {
        WITHIN_SHARD,
        ACROSS_SHARDS,
        BOTH
    }

    /**
     * Rows that a unique key would take as equal.
     *
     * @param rows the first of the {@code rowCount}
     */
    public record Collision(String table, String key, Reach reach, long rowCount, List<Row> rows) {
        public String consequence() {
            return switch (reach) {
                case WITHIN_SHARD -> rows.getFirst().shard().isEmpty() ? "ALTER fails" : "Within a shard: ALTER fails";
                case ACROSS_SHARDS -> "Across shards: passes unnoticed";
                case BOTH -> "Within and across shards: ALTER fails";
            };
        }
    }

    /**
     * A column with characters that the target character set lacks.
     *
     * @param rows the first of the {@code rowCount}
     */
    public record Loss(
            String table,
            String column,
            long rowCount,
            List<String> characters,
            boolean moreCharacters,
            List<Row> rows) {
        public String characterList() {
            return String.join(", ", characters) + (moreCharacters ? " and more" : "");
        }
    }

    /** A column with its collation now, and after the written ALTERs. */
    public record TextColumn(String table, String column, String type, String collation, String after) {}

    MigrationFindings(Collation target) {
        this.target = target;
    }

    public Collation target() {
        return target;
    }

    /** The first of the {@link #collisionCount}. */
    public List<Collision> collisions() {
        return Collections.unmodifiableList(collisions);
    }

    public long collisionCount() {
        return withinShard + onlyAcrossShards;
    }

    public List<Loss> losses() {
        return Collections.unmodifiableList(losses);
    }

    /** Sentences on what in the tables' definitions stands in the way. */
    public List<String> obstacles() {
        return Collections.unmodifiableList(obstacles);
    }

    /** Sentences on what would be different after a conversion that succeeds. */
    public List<String> changes() {
        return Collections.unmodifiableList(changes);
    }

    public List<TextColumn> columns() {
        return Collections.unmodifiableList(columns);
    }

    /** The script that converts what can be converted. Empty if there is nothing to do. */
    public String alters() {
        return alters;
    }

    /** Sentences on what the check could not judge. */
    public List<String> unchecked() {
        return Collections.unmodifiableList(unchecked);
    }

    public long rowsRead() {
        return rowsRead;
    }

    public boolean hasProblems() {
        return collisionCount() > 0 || !losses.isEmpty() || !obstacles.isEmpty() || !changes.isEmpty();
    }

    public String headline() {
        List<String> problems = new ArrayList<>();
        if (collisionCount() > 0) {
            problems.add(Words.count(collisionCount(), "collision"));
        }
        if (!losses.isEmpty()) {
            problems.add("lost characters in " + Words.count(losses.size(), "column"));
        }
        if (!obstacles.isEmpty()) {
            problems.add(Words.count(obstacles.size(), "obstacle") + " in the schema");
        }
        if (!changes.isEmpty()) {
            problems.add(Words.count(changes.size(), "side effect"));
        }
        if (problems.isEmpty()) {
            return unchecked.isEmpty()
                    ? "No row would collide or lose a character in " + target
                    : "Nothing found, but not everything could be checked";
        }
        return "Converting to " + target + " meets " + String.join(", ", problems);
    }

    public String detail() {
        StringBuilder detail = new StringBuilder(
                "Checked %s and read %s.".formatted(Words.count(tables, "table"), Words.count(rowsRead, "row")));
        if (withinShard > 0) {
            detail.append(" ALTER would fail on %s.".formatted(Words.count(withinShard, "collision")));
        }
        if (onlyAcrossShards > 0) {
            detail.append(
                    " %s across shards would pass unnoticed.".formatted(Words.count(onlyAcrossShards, "collision")));
        }
        if (!losses.isEmpty()) {
            detail.append(" A lost character makes ALTER fail in strict mode, and otherwise becomes '?'.");
        }
        if (collisions.size() < collisionCount()) {
            detail.append(" Only %s listed.".formatted(Words.count(collisions.size(), "collision")));
        }
        return detail.toString();
    }

    void countCollision(Reach reach) {
        if (reach == Reach.ACROSS_SHARDS) {
            onlyAcrossShards++;
        } else {
            withinShard++;
        }
    }

    void countRow() {
        rowsRead++;
    }

    void countTable() {
        tables++;
    }

    void add(Collision collision) {
        collisions.add(collision);
    }

    void add(Loss loss) {
        losses.add(loss);
    }

    void addObstacle(String sentence) {
        obstacles.add(sentence);
    }

    void addChange(String sentence) {
        changes.add(sentence);
    }

    void setAlters(String script) {
        alters = script;
    }

    void listColumns(TableConversion table) {
        table.table().columns().stream()
                .filter(Column::isText)
                .forEach(column -> columns.add(new TextColumn(
                        table.table().name(),
                        column.name(),
                        column.definition(),
                        column.collation(),
                        table.blockers().isEmpty() ? table.result(column).name() : column.collation())));
    }

    void addUnchecked(String sentence) {
        unchecked.add(sentence);
    }
}
