package org.shardscope.app.health.data;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.app.health.check.Fix;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;

/** A script that changes rows shard by shard. What would destroy a row that exists nowhere else is only a comment. */
final class Repair {
    static final String CHOOSE = "Remove the dashes before each statement that is to run.";
    private static final String KEEP_ZEROES = "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO';";
    private static final int MOST_CHARACTERS = 1 << 20;

    private final ShardReader reader;
    private final String keyspace;
    private final List<String> lines = new ArrayList<>();
    private String use;
    private int characters;

    Repair(ShardReader reader, Table table) {
        this.reader = reader;
        keyspace = table.keyspace().name();
        use = Fix.Draft.use(keyspace);
    }

    /** Wide rows end it early. The next check drafts the rest. */
    boolean isFull() {
        return characters > MOST_CHARACTERS;
    }

    void run(ShardId shard, String sql) {
        aim(reader.use(shard));
        add(sql);
    }

    void offer(ShardId shard, String sql) {
        run(shard, Fix.Draft.comment(sql));
    }

    /** For the gateway to route. */
    void runRouted(String sql) {
        aim(Fix.Draft.use(keyspace));
        add(sql);
    }

    /** Call it before a statement that names all of the row's values. */
    void admit(ShardRow row) {
        if (row.hasZeroes() && !lines.contains(KEEP_ZEROES)) {
            add(KEEP_ZEROES);
        }
    }

    void remark(String text) {
        add(Fix.Draft.comment(text));
    }

    private void aim(String wanted) {
        if (!use.equals(wanted)) {
            use = wanted;
            add(wanted);
        }
    }

    private void add(String line) {
        lines.add(line);
        characters += line.length();
    }

    /** It leaves the session on the keyspace, so that no later statement goes to one shard by mistake. */
    Fix draft(String advice) {
        aim(Fix.Draft.use(keyspace));
        return new Fix.Draft(advice + " Then check again.", keyspace, List.copyOf(lines));
    }
}
